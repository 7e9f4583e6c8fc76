import { ListChecks } from "lucide-preact";
import { plural, t } from "../catalog";
import { commandById, hintOf } from "../input/commands";
import { pageId } from "../state/selection";
import { unreadCount } from "../state/store";

export function UnreadCount({ count }: { count: number }) {
  if (count === 0) return null;
  const label = plural("tabs.unread", count);
  return (
    <span class="tab-unread" role="img" aria-label={label} title={label}>
      {count}
    </span>
  );
}

export function ResultsEntry() {
  const command = commandById("page.results");
  return (
    <button
      type="button"
      class="side-entry results-entry"
      data-tone="neutral"
      title={hintOf(command)}
      aria-current={pageId.value === "results" ? "page" : undefined}
      onClick={command?.run}
    >
      <ListChecks />
      <span class="needs-words ellipsis">{t("results.title")}</span>
      <UnreadCount count={unreadCount.value} />
    </button>
  );
}
