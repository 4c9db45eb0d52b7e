import type { CallToolRequest, CallToolResult, ListToolsResult, ServerContext } from "@modelcontextprotocol/server";
import { cutText } from "../base/cut-text.js";
import { messageOf, Refusal } from "../base/refusal.js";
import { currentRun } from "../fleet/state/live-invocations.js";
import { orNothing } from "../base/or-nothing.js";
import { requireSegment } from "../runtime/typescript/piece-type.js";
import { DEFAULT_RUN } from "../runtime/typescript/run-file.js";
import type { LoadedSpec } from "../spec/spec-file.js";
import { positionOf } from "./paging.js";
import { Recaller } from "./recaller.js";
import { feedbackOn, success } from "./results.js";
import type { ServedFleet } from "./served-fleet.js";
import { Sitting } from "./sitting.js";
import { printNotice, serveOnStdio, type Service } from "./stdio-server.js";
import type { Tool } from "./tool.js";
import { instructionsFor, toolsOf } from "./tools/tools.js";
import { WatchedSpec } from "./watched-spec.js";

const TOOLS_PER_PAGE = 100;
/** Most clients give up on a call after a minute. */
const RECALL_PATIENCE_MS = 45_000;

export interface ServerOptions {
  loadSpec: () => LoadedSpec;
  agent: string | undefined;
  /** Without it, the server follows the fleet's current run. */
  run: string | undefined;
}

export function serveFleet(options: ServerOptions): Promise<never> {
  return serveOnStdio(new FleetService(options));
}

class FleetService implements Service {
  readonly instructions: string;
  private readonly spec: WatchedSpec;
  private readonly fixedRun: string | undefined;
  private readonly recaller = new Recaller(RECALL_PATIENCE_MS);
  private readonly leaving = new Set<Sitting>();
  private sitting: Sitting | undefined;

  constructor({ loadSpec, agent, run }: ServerOptions) {
    this.spec = new WatchedSpec(loadSpec, agent);
    this.fixedRun = run === undefined ? undefined : requireSegment("A run's id", run);
    this.instructions = instructionsFor(this.spec.current());
  }

  list(cursor: string | undefined): ListToolsResult {
    const tools = orNothing(() => toolsOf(this.spec.current())) ?? [];
    const from = positionOf(cursor) ?? 0;
    const until = from + TOOLS_PER_PAGE;
    const page = tools.slice(from, until).map(({ listing }) => listing);
    return { tools: page, ...(until < tools.length && { nextCursor: String(until) }) };
  }

  async call(request: CallToolRequest["params"], { mcpReq }: ServerContext): Promise<CallToolResult> {
    let fleet: ServedFleet | undefined;
    let news: string | undefined;
    let result: CallToolResult;
    const stopReporting = this.reportProgress(mcpReq);
    try {
      fleet = this.spec.current();
      const tool = toolNamed(request.name, fleet);
      news = this.keepUp(fleet);
      // What the model was about to write rests on what it read before.
      if (news !== undefined && tool.effect !== "reads") {
        throw new Refusal("Nothing was done. Look at the state again, and repeat the call if it still applies.");
      }
      const sitting = this.sitting!;
      const context = { sitting, recaller: this.recaller, signal: mcpReq.signal };
      result = success(await sitting.during(tool.call(request.arguments ?? {}, context)));
    } catch (error) {
      result = feedbackOn(error, fleet?.rights);
    } finally {
      stopReporting();
    }
    return news === undefined ? result : { ...result, content: [...result.content, { type: "text", text: news }] };
  }

  watchTools(announce: () => void): void {
    this.spec.onChange(announce);
  }

  async close(): Promise<void> {
    for (const sitting of [...this.leaving, this.sitting]) await sitting?.end();
    await this.recaller.dispose();
  }

  /** Moves to the present run and spec. If that ends an invocation, it gives what the model must be told. */
  private keepUp(fleet: ServedFleet): string | undefined {
    const old = this.sitting;
    const run = this.fixedRun ?? currentRun(fleet.root) ?? DEFAULT_RUN;
    if (old?.run === run && old.suits(fleet)) return undefined;
    this.sitting = new Sitting(fleet, run, this.recaller);
    if (!old) return undefined;

    const reason =
      old.run === run ? "The spec has changed." : `Run ${run} has begun, and this server has left ${old.run}.`;
    this.leaving.add(old);
    void old
      .interrupt(reason)
      .catch((error: unknown) => printNotice(messageOf(error)))
      .finally(() => this.leaving.delete(old));
    if (!old.hasStarted || fleet.agent === undefined) return undefined;
    return `${reason} Any task or handoff that you held has been given back.`;
  }

  private reportProgress({ _meta, notify }: ServerContext["mcpReq"]): () => void {
    const progressToken = _meta?.progressToken;
    if (progressToken === undefined) return () => undefined;
    let progress = 0;
    return this.recaller.onProgress((message) => {
      const params = { progressToken, progress: ++progress, message };
      notify({ method: "notifications/progress", params }).catch(() => undefined);
    });
  }
}

/** A model that calls a tool which it lacks is told so as a result, since it would not see a protocol error. */
function toolNamed(name: string, fleet: ServedFleet): Tool {
  const tools = toolsOf(fleet);
  const found = tools.find(({ listing }) => listing.name === name);
  if (found) return found;
  const why =
    fleet.agent === undefined ? "With no --agent, it only reads." : `It has only the rights of ${fleet.agent}.`;
  const names = tools.map(({ listing }) => listing.name);
  throw new Refusal(`This server has no tool ${cutText(name, 80)}. ${why} Its tools: ${names.join(", ")}.`);
}
