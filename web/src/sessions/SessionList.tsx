import { Lightbulb } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import type { Session } from "@/api.gen";
import { SideEntries } from "@/app/SideEntries";
import { SideTools } from "@/app/SideTools";
import { plural, t } from "@/base/catalog";
import { stepThrough } from "@/base/keys";
import { IDEABOX, notesOf, sessions, tabs } from "@/base/state";
import { elapsed } from "@/base/time";
import { NewSessionButton } from "@/projects/launch/NewSessionButton";
import { UnreadCount } from "@/ui/UnreadCount";
import { useWindowEvent } from "@/ui/useWindowEvent";
import { UnsavedEntry } from "@/workspace/UnsavedEntry";
import { goToTab, shiftTab } from "./navigation";
import { pageId, selectedTab, selectTab } from "./selection";
import { doing, lookOf, whereabouts } from "./status";
import { dragRole, dragTab, onTabWheel } from "./tabGestures";

export const tabElementId = (tab: string) => `tab-${tab}`;

function Tab({ session }: { session?: Session }) {
  const element = useRef<HTMLButtonElement>(null);
  const tab = session?.id ?? IDEABOX;
  const selected = selectedTab.value === tab;
  const count = notesOf(tab).length;
  const label = session?.label ?? t("ideabox");
  const state = session && doing(session);
  const { icon: Icon, tone } = session ? lookOf(session) : { icon: Lightbulb, tone: "neutral" };

  useEffect(() => {
    if (!selected) return;
    element.current?.scrollIntoView({ block: "nearest" });
    // A tab that was moved in the document has lost the focus.
    if (document.activeElement === document.body && !pageId.value) element.current?.focus();
  }, [selected, tabs.value.indexOf(tab)]);

  useWindowEvent("resize", () => selectedTab.peek() === tab && element.current?.scrollIntoView({ block: "nearest" }));

  return (
    <button
      ref={element}
      type="button"
      role="tab"
      class="tab"
      id={tabElementId(tab)}
      data-tab={tab}
      data-drag={dragRole(tab)}
      data-tone={tone}
      data-activity={session?.activity}
      data-state={session?.state}
      style={{ "--session": session?.color }}
      title={session && `${label} · ${state}\n${[session.cwd, session.tty].filter(Boolean).join(" · ")}`}
      aria-selected={selected && !pageId.value}
      tabIndex={selected ? 0 : -1}
      onClick={() => goToTab(tab)}
      onPointerDown={(event) => dragTab(tab, event)}
    >
      <Icon />
      <span class="tab-name">
        <bdi class="tab-label ellipsis">{label}</bdi>
        {session && <span class="tab-where ellipsis">{whereabouts(session)}</span>}
        <UnreadCount count={session?.unread ?? 0} />
      </span>
      {count > 0 && (
        <span class="tab-count" role="img" aria-label={plural("tabs.notes", count)}>
          {count}
        </span>
      )}
      {session && (
        <>
          {session.moved && session.state !== "ended" && (
            <span class="tab-moved" role="img" aria-label={t("tabs.moved")} title={t("tabs.moved")} />
          )}
          <span class="tab-state ellipsis">{state}</span>
          <span class="tab-time">{elapsed(session.since)}</span>
        </>
      )}
    </button>
  );
}

function onKeyDown(event: KeyboardEvent) {
  const next = stepThrough(tabs.value, selectedTab.value, event.key);
  if (next === undefined) return;
  event.preventDefault();
  if (event.altKey) return shiftTab(event.key === "ArrowUp" || event.key === "ArrowLeft" ? -1 : 1);
  selectTab(next);
  document.getElementById(tabElementId(next))?.focus();
}

export function TabList() {
  return (
    <nav class="side" aria-label={t("tabs.label")}>
      <SideEntries />
      <div class="tabs-scroller" onWheel={onTabWheel}>
        <div class="tabs" role="tablist" aria-label={t("tabs.label")} aria-orientation="vertical" onKeyDown={onKeyDown}>
          <Tab />
          <span class="tabs-heading" aria-hidden="true">
            {t("tabs.sessions")}
          </span>
          {sessions.value.map((session) => (
            <Tab key={session.id} session={session} />
          ))}
        </div>
        {sessions.value.length === 0 && <p class="side-empty">{t("tabs.none")}</p>}
      </div>
      <UnsavedEntry />
      <div class="side-new">
        <NewSessionButton look="quiet" />
      </div>
      <SideTools />
    </nav>
  );
}
