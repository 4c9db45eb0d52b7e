import type { JSX } from "preact";
import { visibleText } from "../../base/visible-text.js";
import { Icon } from "./icon.js";

export function Notices({ notices }: { notices: (string | undefined)[] }): JSX.Element {
  return (
    <div class="notices" role="status">
      {notices.map(
        (notice) =>
          notice && (
            <p key={notice}>
              <Icon name="warning" class="warning" />
              {visibleText(notice)}
            </p>
          ),
      )}
    </div>
  );
}
