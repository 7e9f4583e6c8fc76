import type { Session, Stall } from "@/api.gen";
import { attempt, t } from "@/base";
import { closeTab, moveAllNotes } from "@/notes/actions";
import { queueWanted } from "@/notes/state";
import { StartAgain } from "@/projects/launch/StartAgain";
import { goToTab } from "@/sessions/navigation";
import { IDEABOX } from "@/sessions/state";
import { STALLED } from "@/sessions/status";
import { Button, Card, ClampedText } from "@/ui";
import { attentionApi } from "../api";

const hasFailure = ({ cause }: Stall) => ["refused", "missing", "unresumed", "start_failed"].includes(cause);

function goOn({ id }: Session, { action, since }: Stall): unknown {
  if (action === "open") queueWanted.value = { tab: id };
  if (action === "open") return goToTab(id);
  if (action === "close") return closeTab(id);
  return action === "shelve" ? moveAllNotes(id, IDEABOX) : attempt(attentionApi.goOn(id, since));
}

/** The one action that moves a stalled queue, beside the note that waits for it. */
export function GoOn({ session, stall }: { session: Session; stall: Stall }) {
  return (
    <div class="answer-bar">
      <p class="ellipsis">{!hasFailure(stall) && stall.words && <bdi>{t("stall.note", { text: stall.words })}</bdi>}</p>
      {stall.action === "restart" ? (
        <StartAgain session={session} />
      ) : (
        <Button onClick={() => goOn(session, stall)}>{t(`go_on.${stall.action}`)}</Button>
      )}
    </div>
  );
}

export function StallCard({ session, stall }: { session: Session; stall: Stall }) {
  return (
    <Card {...STALLED} title={stall.reason}>
      {hasFailure(stall) && stall.words && <ClampedText class="failure" text={stall.words} />}
      <GoOn session={session} stall={stall} />
    </Card>
  );
}
