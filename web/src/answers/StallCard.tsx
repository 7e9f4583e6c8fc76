import { api } from "../api";
import type { Session, Stall } from "../api.gen";
import { t } from "../catalog";
import { StartAgain } from "../launch/StartAgain";
import { closeTab, moveAllNotes } from "../state/actions";
import { goToTab } from "../state/navigation";
import { IDEABOX } from "../state/store";
import { attempt } from "../state/toasts";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { ClampedText } from "../ui/ClampedText";
import { STALLED } from "../views/states";
import { bringUp, layoutOf } from "../workspace/layout";

const hasFailure = ({ cause }: Stall) => ["refused", "missing", "unresumed", "start_failed"].includes(cause);

function goOn({ id }: Session, { action, since }: Stall): unknown {
  if (action === "open" && layoutOf(id).open) bringUp(id, "queue");
  if (action === "open") return goToTab(id);
  if (action === "close") return closeTab(id);
  return action === "shelve" ? moveAllNotes(id, IDEABOX) : attempt(api.goOn(id, since));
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
