import { Pause, Unplug } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { attempt, connection, isAway, machines, online, onNative, shownPage, t } from "@/base";
import { deliveryApi } from "@/delivery/api";
import { paused } from "@/delivery/state";
import { RestoreOffer } from "@/projects/launch/RestoreOffer";
import { selectedTab } from "@/sessions/selection";
import { IDEABOX } from "@/sessions/state";
import { DemoGuide } from "@/setup/DemoGuide";
import { SetupHelp } from "@/setup/SetupHelp";
import { problems } from "@/setup/state";
import { Button, Notice, Overlays, Phrase } from "@/ui";
import { openRequested } from "./routing";
import { Sidebar } from "./Sidebar";
import { TabPage } from "./TabPage";
import "./App.css";

/** A machine that is out of reach hears of the pause only when it is back. */
function pauseWords(): string {
  const names = machines.value.filter((each) => isAway(each.name) && !each.paused).map(({ name }) => name);
  return names.length > 0 ? t("pause.banner_except", { names: names.join(", ") }) : t("pause.banner");
}

function Banners() {
  const state = connection.value;
  return (
    <div class="banners notice-stack page-width">
      {state !== "online" && (
        <Notice tone="danger" role="alert" icon={Unplug} title={<Phrase text={t(`connection.${state}`)} />} />
      )}
      {paused.value && (
        <Notice icon={Pause} title={pauseWords()}>
          <Button onClick={() => attempt(deliveryApi.pause(false))}>{t("pause.resume")}</Button>
        </Notice>
      )}
      {problems.value.map((problem) => (
        <Notice key={problem} role="alert" title={<span class="prose">{problem}</span>} />
      ))}
      <RestoreOffer />
    </div>
  );
}

export function App() {
  useLayoutEffect(() => onNative(openRequested), []);
  const Page = shownPage.value;
  return (
    <div class="app" data-offline={!online.value}>
      <Sidebar />
      <main>
        <Banners />
        {Page ? <Page /> : <TabPage key={selectedTab.value} tab={selectedTab.value} />}
        {!Page && selectedTab.value === IDEABOX && <SetupHelp />}
        <Overlays />
        <DemoGuide />
      </main>
    </div>
  );
}
