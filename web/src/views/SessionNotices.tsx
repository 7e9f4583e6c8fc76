import { ArchiveRestore } from "lucide-preact";
import { api } from "../api";
import type { Session } from "../api.gen";
import { plural, t } from "../catalog";
import { closeTab, moveAllNotes } from "../state/actions";
import { selectTab } from "../state/selection";
import { isWaiting, notesOf, sessions } from "../state/store";
import { attempt } from "../state/toasts";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { STATES } from "./states";

const waitingIn = (session: Session) => notesOf(session.id).filter(isWaiting).length;
const inSameFolder = (session: Session) => sessions.value.filter((other) => other.cwd === session.cwd);

function Closed({ session }: { session: Session }) {
  const count = waitingIn(session);
  const heir =
    count > 0 &&
    inSameFolder(session)
      .filter((other) => other.state !== "ended")
      .at(-1);
  return (
    <Notice tone="neutral" icon={STATES.ended.icon} title={t(count > 0 ? "closed.with_notes" : "closed.empty")}>
      {heir && (
        <Button onClick={async () => (await moveAllNotes(session.id, heir.id)) && selectTab(heir.id)}>
          <span class="ellipsis">{t("closed.hand_over", { tab: heir.label })}</span>
        </Button>
      )}
      <Button onClick={() => closeTab(session.id)}>{t("closed.close")}</Button>
    </Notice>
  );
}

function Orphans({ session }: { session: Session }) {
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

/** What the agent is stuck on. */
function Blocker({ session }: { session: Session }) {
  const { state, question, failure, agent_name: agent } = session;
  const { icon } = STATES[state];
  if (question || state === "asking") {
    return (
      <Notice tone="attention" icon={STATES.asking.icon} title={t("question.title", { agent })} quote={question}>
        <Button title={t("question.dismiss_hint")} onClick={() => attempt(api.notAQuestion(session.id))}>
          {t("question.dismiss")}
        </Button>
      </Notice>
    );
  }
  if (state === "waiting") return <Notice tone="attention" icon={icon} title={t("dialog.title", { agent })} />;
  if (state === "error" || state === "limited") {
    return <Notice tone="danger" icon={icon} title={t(`failure.${state}`, { agent })} quote={failure} />;
  }
  return null;
}

export function SessionNotices({ session }: { session: Session }) {
  return (
    <div class="notices">
      {session.state === "ended" ? (
        <Closed session={session} />
      ) : (
        <>
          <Blocker session={session} />
          <Orphans session={session} />
        </>
      )}
    </div>
  );
}
