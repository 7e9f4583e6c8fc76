import { X } from "lucide-preact";
import type { Session } from "@/api.gen";
import { AnswerCard } from "@/attention/cards/AnswerCard";
import { t } from "@/base/catalog";
import { closeTab } from "@/notes/actions";
import { Header } from "@/sessions/SessionHeader";
import { tabElementId } from "@/sessions/SessionList";
import { Button } from "@/ui/Button";
import { Phrase } from "@/ui/Phrase";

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
