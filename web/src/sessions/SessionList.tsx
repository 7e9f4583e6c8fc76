import { Fragment } from "preact";
import { useRef } from "preact/hooks";
import { machineOf, stepThrough, t } from "@/base";
import { Label } from "./Label";
import { MoreTabs } from "./MoreTabs";
import { shiftTab } from "./navigation";
import { IdeaboxRow, SessionRow } from "./SessionRow";
import { selectedTab, selectTab } from "./selection";
import { IDEABOX, projectGroups, tabs } from "./state";
import { tabElementId } from "./Tab";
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
  const scroller = useRef<HTMLDivElement>(null);
  return (
    <div class="session-list">
      <div ref={scroller} class="tabs-scroller" onWheel={onTabWheel}>
        <div class="tabs" role="tablist" aria-label={t("tabs.label")} aria-orientation="vertical" onKeyDown={onKeyDown}>
          <IdeaboxRow noteCount={() => noteCount(IDEABOX)} />
          {projectGroups.value.map(({ path, name, sessions }) => (
            <Fragment key={path}>
              {/* A list of tabs holds only tabs, so each says its project itself. */}
              <bdi class="tabs-heading ellipsis hint" title={path} aria-hidden="true">
                <Label name={name} machine={machineOf(path)} />
              </bdi>
              {sessions.map((session) => (
                <SessionRow key={session.id} session={session} noteCount={() => noteCount(session.id)} />
              ))}
            </Fragment>
          ))}
        </div>
        {projectGroups.value.length === 0 && <p class="side-empty hint">{t("tabs.none")}</p>}
      </div>
      <MoreTabs scroller={scroller} />
    </div>
  );
}
