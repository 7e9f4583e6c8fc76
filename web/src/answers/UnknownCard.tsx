import { SquareTerminal } from "lucide-preact";
import { api } from "../api";
import type { Need, Session } from "../api.gen";
import { t } from "../catalog";
import { isWaiting, notesOf } from "../state/store";
import { attempt } from "../state/toasts";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { openTerminal } from "../views/sessionMenu";
import { STATES } from "../views/states";

export function UnknownCard({ session, doubt }: { session: Session; doubt: NonNullable<Need["doubt"]> }) {
  const keepsNote = notesOf(session.id).some(isWaiting);
  return (
    <Card {...STATES.unknown} title={t("unknown.title", { agent: session.agent_name })}>
      <div class="answer-bar">
        <p>{t(`unknown.${doubt}`)}</p>
        {!keepsNote && <Button onClick={() => attempt(api.seen(session.id))}>{t("needs.seen")}</Button>}
        <Button icon={SquareTerminal} onClick={() => openTerminal(session)}>
          {t("session.open_terminal")}
        </Button>
      </div>
    </Card>
  );
}
