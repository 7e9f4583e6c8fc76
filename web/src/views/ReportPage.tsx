import { X } from "lucide-preact";
import { AnswerCard } from "../answers/AnswerCard";
import type { Session } from "../api.gen";
import { t } from "../catalog";
import { closeTab } from "../state/actions";
import { Button } from "../ui/Button";
import { Phrase } from "../ui/Phrase";
import { Header } from "./Header";
import { tabElementId } from "./TabList";

/** The page of a row from `thenq report`. */
export function ReportPage({ session }: { session: Session }) {
  return (
    <div class="page" role="tabpanel" aria-labelledby={tabElementId(session.id)}>
      <Header session={session} />
      <div class="notices">
        <AnswerCard session={session} />
      </div>
      <div class="scroller">
        <div class="empty">
          <p>
            <Phrase text={t("report.about")} />
          </p>
          <Button icon={X} onClick={() => closeTab(session.id)}>
            {t("closed.close")}
          </Button>
        </div>
      </div>
    </div>
  );
}
