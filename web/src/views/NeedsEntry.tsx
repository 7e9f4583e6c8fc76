import { Inbox } from "lucide-preact";
import { plural, t } from "../catalog";
import { commandById, hintOf } from "../input/commands";
import { waiting } from "../state/needs";
import { pageId } from "../state/selection";

const TONES = ["attention", "danger"];

/** Outside the part that scrolls, so that it shows however many tabs there are. */
export function NeedsEntry() {
  const command = commandById("page.needs");
  const [first, count] = [waiting.value[0], waiting.value.length];
  return (
    <button
      type="button"
      class="side-entry needs-entry"
      data-tone={(first && TONES[first.need.group]) ?? "neutral"}
      title={hintOf(command)}
      aria-current={pageId.value === "needs" ? "page" : undefined}
      onClick={command?.run}
    >
      <Inbox />
      <span class="needs-words ellipsis">{t("needs.title")}</span>
      {count > 0 && (
        <span class="tab-count" role="img" aria-label={plural("tabs.blocked", count)}>
          {count}
        </span>
      )}
    </button>
  );
}
