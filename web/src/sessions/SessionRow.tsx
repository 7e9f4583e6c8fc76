import { GitBranch, Lightbulb, Unplug } from "lucide-preact";
import type { Session } from "@/api.gen";
import { ageWords, elapsed, plural, t } from "@/base";
import { UnreadCount } from "@/ui";
import { Label } from "./Label";
import { twinMark } from "./place";
import { IDEABOX } from "./state";
import { activityWords, lookOf } from "./status";
import { Tab } from "./Tab";
import "./SessionRow.css";

/** It is asked for here, so that a new note redraws the counts and not the list. */
type Counted = { noteCount: () => number };

function NoteCount({ noteCount }: Counted) {
  const count = noteCount();
  return count > 0 ? <span class="tab-notes hint">{plural("tabs.notes", count)}</span> : null;
}

export function IdeaboxRow({ noteCount }: Counted) {
  return (
    <Tab tab={IDEABOX} data-tone="neutral">
      <Lightbulb />
      <span class="tab-line">
        <span class="tab-label ellipsis">{t("ideabox")}</span>
        <NoteCount noteCount={noteCount} />
      </span>
    </Tab>
  );
}

function News({ session }: { session: Session }) {
  if (session.unread > 0) return <UnreadCount count={session.unread} />;
  if (!session.moved || session.state === "ended") return null;
  return <span class="tab-moved" role="img" aria-label={t("tabs.moved")} title={t("tabs.moved")} />;
}

export function SessionRow({ session, noteCount }: { session: Session } & Counted) {
  const { id, label, branch, machine } = session;
  const age = ageWords(machine);
  const state = activityWords(session);
  const { icon: Icon, tone } = lookOf(session);
  const twin = twinMark(session);
  return (
    <Tab
      tab={id}
      data-tone={age ? "neutral" : tone}
      data-old={age ? true : undefined}
      data-activity={session.activity}
      data-state={session.state}
      style={{ "--session": session.color }}
      title={`${[label, state, age].filter(Boolean).join(" · ")}\n${session.cwd}`}
    >
      <Icon />
      <span class="tab-line">
        <bdi class="tab-label ellipsis">
          <Label name={label} machine={machine} />
        </bdi>
        {twin && <span class="tab-twin hint">{twin}</span>}
        <span class="tab-end">
          <News session={session} />
          {age ? (
            <Unplug role="img" aria-label={t("machines.state.offline")} />
          ) : (
            <span class="tab-time hint">{elapsed(session.since)}</span>
          )}
        </span>
      </span>
      {session.in_worktree && branch && (
        <span class="tab-line tab-detail tab-branch hint">
          <GitBranch role="img" aria-label={t("chips.branch")} />
          <bdi class="ellipsis">{branch}</bdi>
        </span>
      )}
      <span class="tab-line tab-detail">
        <span class="tab-state ellipsis hint">{age ? `${age} · ${state}` : state}</span>
        <NoteCount noteCount={noteCount} />
      </span>
    </Tab>
  );
}
