import { Pause, TriangleAlert, Unplug } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { t } from "@/base/catalog";
import { onNative } from "@/base/native";
import { shownPage } from "@/base/pages";
import { connection, online } from "@/base/state";
import { attempt } from "@/base/toasts";
import { deliveryApi } from "@/delivery/api";
import { paused } from "@/delivery/state";
import { RestoreOffer } from "@/projects/launch/RestoreOffer";
import { selectedTab } from "@/sessions/selection";
import { IDEABOX } from "@/sessions/state";
import { SetupHelp } from "@/setup/SetupHelp";
import { problems } from "@/setup/state";
import { Button } from "@/ui/Button";
import { DialogLayer } from "@/ui/Dialog";
import { MenuLayer } from "@/ui/Menu";
import { Notice } from "@/ui/Notice";
import { Phrase } from "@/ui/Phrase";
import { Toasts } from "@/ui/Toasts";
import { openRequested } from "./routing";
import { Sidebar } from "./Sidebar";
import { TabPage } from "./TabPage";

function Faults() {
  const state = connection.value;
  return (
    <div class="faults">
      {state !== "online" && (
        <Notice tone="danger" role="alert" icon={Unplug} title={<Phrase text={t(`connection.${state}`)} />} />
      )}
      {paused.value && (
        <Notice tone="attention" icon={Pause} title={t("pause.banner")}>
          <Button onClick={() => attempt(deliveryApi.pause(false))}>{t("pause.resume")}</Button>
        </Notice>
      )}
      {problems.value.map((problem) => (
        <Notice key={problem} tone="attention" role="alert" icon={TriangleAlert} title={problem} />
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
        <Faults />
        {Page ? <Page /> : <TabPage key={selectedTab.value} tab={selectedTab.value} />}
        {!Page && selectedTab.value === IDEABOX && <SetupHelp />}
        <Toasts />
        <MenuLayer />
        <DialogLayer />
      </main>
    </div>
  );
}
