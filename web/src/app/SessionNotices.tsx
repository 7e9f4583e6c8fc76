import { ArchiveRestore, FlaskConical } from "lucide-preact";
import type { Session } from "@/api.gen";
import { AnswerCard } from "@/attention/cards/AnswerCard";
import { plural, t } from "@/base";
import { closeTab, moveAllNotes } from "@/notes/actions";
import { notesOf } from "@/notes/state";
import { StartAgain } from "@/projects/launch/StartAgain";
import { StartWarnings } from "@/projects/launch/StartWarnings";
import { selectTab } from "@/sessions/selection";
import { sessions, takesNotes } from "@/sessions/state";
import { STATES } from "@/sessions/status";
import { Button, Notice } from "@/ui";

/** A plan's item is its plan's to hand to another agent. */
const waitingIn = (session: Session) => notesOf(session.id).filter(({ plan }) => !plan).length;
const inSameFolder = (session: Session) => sessions.value.filter((other) => other.cwd === session.cwd);

function Closed({ session }: { session: Session }) {
  const count = waitingIn(session);
  const successor = count > 0 && inSameFolder(session).filter(takesNotes).at(-1);
  return (
    <Notice tone="neutral" icon={STATES.ended.icon} title={t(count > 0 ? "closed.with_notes" : "closed.empty")}>
      <StartAgain session={session} />
      {successor && (
        <Button onClick={async () => (await moveAllNotes(session.id, successor.id)) && selectTab(successor.id)}>
          <span class="ellipsis">{t("closed.hand_over", { tab: successor.label })}</span>
        </Button>
      )}
      <Button onClick={() => closeTab(session.id)}>{t("closed.close")}</Button>
    </Notice>
  );
}

function LeftNotes({ session }: { session: Session }) {
  const closed = inSameFolder(session).filter((other) => other.state === "ended" && waitingIn(other) > 0);
  return (
    <>
      {closed.map((other) => (
        <Notice
          key={other.id}
          tone="neutral"
          icon={ArchiveRestore}
          title={plural("orphans.offer", waitingIn(other), { tab: other.label })}
        >
          <Button onClick={() => moveAllNotes(other.id, session.id)}>{plural("orphans.take", waitingIn(other))}</Button>
        </Notice>
      ))}
    </>
  );
}

export function SessionNotices({ session }: { session: Session }) {
  return (
    <div class="notices notice-stack">
      <StartWarnings session={session} />
      {session.state === "ended" ? (
        <Closed session={session} />
      ) : (
        <>
          <AnswerCard session={session} />
          <LeftNotes session={session} />
          {!session.verified && (
            <Notice tone="neutral" icon={FlaskConical} title={t("agent.not_verified", { agent: session.agent_name })} />
          )}
        </>
      )}
    </div>
  );
}
