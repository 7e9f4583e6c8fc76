import { CircleDot, SquareTerminal } from "lucide-preact";
import type { Note, Session } from "@/api.gen";
import { plural, t } from "@/base";
import { NoteText } from "@/notes/NoteText";
import { isWaiting, notesOf } from "@/notes/state";
import { openTerminal } from "@/sessions/navigation";
import { SessionHeading } from "@/sessions/SessionHeading";
import { StatePill } from "@/sessions/StatePill";
import { takesNotes } from "@/sessions/state";
import { activityWords, working } from "@/sessions/status";
import { Button, Empty, Gaps, PageFrame } from "@/ui";
import { nextNote } from "./holds";
import "./RunningPage.css";

function Line({ term, note, aside }: { term: string; note: Note; aside?: string }) {
  return (
    <div>
      <dt class="hint">{term}</dt>
      <dd>
        <NoteText note={note} />
        {aside && <p class="hint">{aside}</p>}
      </dd>
    </div>
  );
}

function Row({ session }: { session: Session }) {
  const notes = notesOf(session.id);
  const [now, next] = [notes.find(({ status }) => status === "running"), nextNote(notes)];
  const behind = notes.filter(isWaiting).length - 1;
  const aside = [
    t(session.auto || next?.status === "armed" ? "running.goes" : "running.stays"),
    behind > 0 && plural("running.behind", behind),
  ];
  return (
    <li class="running">
      <SessionHeading session={session}>
        <StatePill session={session} words={activityWords(session)} />
        {takesNotes(session) && (
          <Button icon={SquareTerminal} label={t("session.open_terminal")} onClick={() => openTerminal(session)} />
        )}
      </SessionHeading>
      {(now || next) && (
        <dl>
          {now && <Line term={t("running.now")} note={now} />}
          {next && <Line term={t("running.next")} note={next} aside={aside.filter(Boolean).join(" · ")} />}
        </dl>
      )}
    </li>
  );
}

/** What each working agent is on, and what it gets next. */
export function RunningPage() {
  const agents = working.value.filter(takesNotes);
  const reports = working.value.filter((session) => !takesNotes(session));
  return (
    <PageFrame title={t("running.title")} about={t("running.about")}>
      <Gaps />
      {working.value.length === 0 ? (
        <Empty icon={CircleDot} title={t("running.empty.title")} text={t("running.empty.body")} />
      ) : (
        <ol aria-label={t("running.title")}>
          {[...agents, ...reports].map((session) => (
            <Row key={session.id} session={session} />
          ))}
        </ol>
      )}
    </PageFrame>
  );
}
