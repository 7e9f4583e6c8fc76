import { sessionOf } from "@/base/state";
import { Header } from "@/sessions/SessionHeader";
import { tabElementId } from "@/sessions/SessionList";
import { lazy } from "@/ui/lazy";
import { layoutOf } from "@/workspace/state";
import { ReportPage } from "./ReportPage";
import { TabBody } from "./TabBody";

const Workspace = lazy(async () => (await import("@/workspace/Workspace")).Workspace);

export function TabPage({ tab }: { tab: string }) {
  const session = sessionOf(tab);
  if (session && session.report !== null) return <ReportPage session={session} />;
  if (session && layoutOf(tab).open) return <Workspace session={session} />;
  return (
    <div class="page" role="tabpanel" aria-labelledby={tabElementId(tab)}>
      <Header session={session} />
      <TabBody tab={tab} />
    </div>
  );
}
