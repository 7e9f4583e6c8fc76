import type { ComponentChildren } from "preact";
import { waiting } from "@/attention/state";
import { plural, t } from "@/base/catalog";
import { unreadCount } from "@/base/state";
import { pageId } from "@/sessions/selection";
import { UnreadCount } from "@/ui/UnreadCount";
import { commandById, hintOf } from "./commands";

/** In the order of `Need.group`. */
const TONES = ["attention", "danger"];

interface Props {
  page: "needs" | "results";
  tone?: string;
  children: ComponentChildren;
}

function Entry({ page, tone = "neutral", children }: Props) {
  const command = commandById(`page.${page}`);
  return (
    <button
      type="button"
      class={`side-entry ${page}-entry`}
      data-tone={tone}
      title={hintOf(command)}
      aria-current={pageId.value === page ? "page" : undefined}
      onClick={command?.run}
    >
      {command && <command.icon />}
      <span class="needs-words ellipsis">{t(`${page}.title`)}</span>
      {children}
    </button>
  );
}

/** Outside the part that scrolls, so that they show however many tabs there are. */
export function SideEntries() {
  const [first, count] = [waiting.value[0], waiting.value.length];
  return (
    <div class="side-entries">
      <Entry page="needs" tone={first && TONES[first.need.group]}>
        {count > 0 && (
          <span class="tab-count" role="img" aria-label={plural("tabs.blocked", count)}>
            {count}
          </span>
        )}
      </Entry>
      <Entry page="results">
        <UnreadCount count={unreadCount.value} />
      </Entry>
    </div>
  );
}
