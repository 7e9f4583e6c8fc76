import { TriangleAlert, Unplug } from "lucide-preact";
import { catalog, t } from "../catalog";
import { selectedTab } from "../state/selection";
import { connection, loaded, online, problems } from "../state/store";
import { MenuLayer } from "../ui/Menu";
import { Notice } from "../ui/Notice";
import { Phrase } from "../ui/Phrase";
import { Toasts } from "../ui/Toasts";
import { TabList } from "./TabList";
import { TabPage } from "./TabPage";

function Faults() {
  const state = connection.value;
  return (
    <div class="faults">
      {state !== "online" && (
        <Notice tone="danger" role="alert" icon={Unplug} title={<Phrase text={t(`connection.${state}`)} />} />
      )}
      {problems.value.map((problem) => (
        <Notice key={problem} tone="attention" role="alert" icon={TriangleAlert} title={problem} />
      ))}
    </div>
  );
}

export function App() {
  if (!catalog.value || !loaded.value) return null;
  return (
    <div class="app" data-offline={!online.value}>
      <TabList />
      <main>
        <Faults />
        <TabPage key={selectedTab.value} tab={selectedTab.value} />
        <Toasts />
        <MenuLayer />
      </main>
    </div>
  );
}
