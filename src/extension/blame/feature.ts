import * as vscode from "vscode";
import { subjectOfFleet } from "../../fleet/diagnosis/subject.js";
import { blameText } from "../../fleet/past/blame.js";
import { NOW } from "../../fleet/past/point.js";
import type { Row } from "../../fleet/rows/row.js";
import { timeText } from "../../fleet/rows/wording.js";
import type { Feature } from "../feature.js";
import { historyOf } from "../history/feature.js";
import { PAST_SCHEME } from "../history/past-documents.js";
import { treeOf } from "../state-tree/feature.js";
import { blameHover } from "./blame-hover.js";

/** Who last changed a field, in which run and when: on hover in the editor, and in the tree's tooltips. */
export const blame: Feature = (host) => {
  const { worker, journey } = historyOf(host);

  async function blameLines(fleetId: string, { address, isPast }: Row): Promise<string[]> {
    const fleet = host.fleets.owning(fleetId);
    const point = isPast ? journey.at?.stop.point : NOW;
    if (!fleet || !point || address.kind !== "value" || address.page) return [];
    const question = { selector: { target: address.path }, point, keys: address.keys };
    const answer = await worker.calls.blame(subjectOfFleet(fleet), question);
    return answer ? [blameText(answer.last, timeText), ...(answer.caveat ? [answer.caveat] : [])] : [];
  }

  return [
    treeOf(host).addDetails(blameLines),
    vscode.languages.registerHoverProvider(
      [{ scheme: "file" }, { scheme: PAST_SCHEME }],
      blameHover(host.fleets, worker),
    ),
  ];
};
