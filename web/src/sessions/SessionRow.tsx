import { Lightbulb } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import type { Session } from "@/api.gen";
import { elapsed, pageId, plural, t } from "@/base";
import { Count, UnreadCount, useWindowEvent } from "@/ui";
import { goToTab } from "./navigation";
import { selectedTab } from "./selection";
import { IDEABOX, tabs } from "./state";
import { activityWords, lookOf, placeWords } from "./status";
import { dragRole, dragTab } from "./tabGestures";
import "./SessionRow.css";

export const tabElementId = (tab: string) => `tab-${tab}`;

/** One row of the side list: a session, or without one the ideabox. */
export function SessionRow({ session, noteCount }: { session?: Session; noteCount: (tab: string) => number }) {
  const element = useRef<HTMLButtonElement>(null);
  const tab = session?.id ?? IDEABOX;
  const selected = selectedTab.value === tab;
  const count = noteCount(tab);
  const label = session?.label ?? t("ideabox");
  const state = session && activityWords(session);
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
        {session && <span class="tab-where ellipsis">{placeWords(session)}</span>}
        <UnreadCount count={session?.unread ?? 0} />
      </span>
      <Count count={count} label={plural("tabs.notes", count)} />
      {session && (
        <>
          {session.moved && session.state !== "ended" && (
            <span class="tab-moved" role="img" aria-label={t("tabs.moved")} title={t("tabs.moved")} />
          )}
          <span class="tab-state ellipsis hint">{state}</span>
          <span class="tab-time hint">{elapsed(session.since)}</span>
        </>
      )}
    </button>
  );
}
