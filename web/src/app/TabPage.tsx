import { X } from "lucide-preact";
import type { Session } from "@/api.gen";
import { AnswerCard } from "@/attention/cards/AnswerCard";
import { t } from "@/base";
import { closeTab } from "@/notes/actions";
import { SessionHeader } from "@/sessions/SessionHeader";
import { sessionOf } from "@/sessions/state";
import { tabElementId } from "@/sessions/Tab";
import { Button, Empty, lazy, OnMachine } from "@/ui";
import { layoutOf } from "@/workspace/state";
import { SessionActions } from "./SessionActions";
import { TabBody } from "./TabBody";

const Workspace = lazy(async () => (await import("@/workspace/Workspace")).Workspace);

/** For a row from `thenq report`. */
function ReportBody({ session }: { session: Session }) {
  return (
    <OnMachine name={session.machine}>
      <div class="notices notice-stack">
        <AnswerCard session={session} />
      </div>
      <div class="scroller">
        <Empty text={t("report.about")}>
          <Button icon={X} onClick={() => closeTab(session.id)}>
            {t("closed.close")}
          </Button>
        </Empty>
      </div>
    </OnMachine>
  );
}

export function TabPage({ tab }: { tab: string }) {
  const session = sessionOf(tab);
  const actions = session && <SessionActions session={session} />;
  const body = session && session.report !== null ? <ReportBody session={session} /> : <TabBody tab={tab} />;
  if (session?.report === null && layoutOf(tab).open)
    return <Workspace session={session} actions={actions} queue={body} />;
  return (
    <div class="page" role="tabpanel" aria-labelledby={tabElementId(tab)}>
      <SessionHeader session={session}>{actions}</SessionHeader>
      {body}
    </div>
  );
}
