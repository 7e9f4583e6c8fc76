import { sessionOf } from "../state/store";
import { layoutOf } from "../workspace/layout";
import { lazy } from "../workspace/lazy";
import { Header } from "./Header";
import { ReportPage } from "./ReportPage";
import { TabBody } from "./TabBody";
import { tabElementId } from "./TabList";

const Workspace = lazy(async () => (await import("../workspace/Workspace")).Workspace);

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
