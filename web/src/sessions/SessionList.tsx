import { stepThrough, t } from "@/base";
import { shiftTab } from "./navigation";
import { SessionRow, tabElementId } from "./SessionRow";
import { selectedTab, selectTab } from "./selection";
import { sessions, tabs } from "./state";
import { onTabWheel } from "./tabGestures";
import "./SessionList.css";

function onKeyDown(event: KeyboardEvent) {
  const next = stepThrough(tabs.value, selectedTab.value, event.key);
  if (next === undefined) return;
  event.preventDefault();
  if (event.altKey) return shiftTab(event.key === "ArrowUp" || event.key === "ArrowLeft" ? -1 : 1);
  selectTab(next);
  document.getElementById(tabElementId(next))?.focus();
}

export function SessionList({ noteCount }: { noteCount: (tab: string) => number }) {
  return (
    <div class="tabs-scroller" onWheel={onTabWheel}>
      <div class="tabs" role="tablist" aria-label={t("tabs.label")} aria-orientation="vertical" onKeyDown={onKeyDown}>
        <SessionRow noteCount={noteCount} />
        <span class="tabs-heading hint" aria-hidden="true">
          {t("tabs.sessions")}
        </span>
        {sessions.value.map((session) => (
          <SessionRow key={session.id} noteCount={noteCount} session={session} />
        ))}
      </div>
      {sessions.value.length === 0 && <p class="side-empty hint">{t("tabs.none")}</p>}
    </div>
  );
}
