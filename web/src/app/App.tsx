import { Pause, TriangleAlert, Unplug } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { api } from "@/base/api";
import { t } from "@/base/catalog";
import { type NativeMessage, onNative } from "@/base/native";
import { shownPage } from "@/base/pages";
import { connection, IDEABOX, online, paused, problems } from "@/base/state";
import { attempt } from "@/base/toasts";
import { RestoreOffer } from "@/projects/launch/RestoreOffer";
import { goToTab } from "@/sessions/navigation";
import { TabList } from "@/sessions/SessionList";
import { selectedTab, showPage } from "@/sessions/selection";
import { SetupHelp } from "@/setup/SetupHelp";
import { Button } from "@/ui/Button";
import { closeDialog, DialogLayer } from "@/ui/Dialog";
import { MenuLayer } from "@/ui/Menu";
import { Notice } from "@/ui/Notice";
import { Phrase } from "@/ui/Phrase";
import { Toasts } from "@/ui/Toasts";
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
          <Button onClick={() => attempt(api.pause(false))}>{t("pause.resume")}</Button>
        </Notice>
      )}
      {problems.value.map((problem) => (
        <Notice key={problem} tone="attention" role="alert" icon={TriangleAlert} title={problem} />
      ))}
      <RestoreOffer />
    </div>
  );
}

function obey(message: NativeMessage): void {
  if (message.type !== "open" || !(message.tab || message.page)) return;
  closeDialog();
  if (message.tab) goToTab(message.tab);
  if (message.page) showPage(message.page);
}

export function App() {
  useLayoutEffect(() => onNative(obey), []);
  const page = shownPage();
  return (
    <div class="app" data-offline={!online.value}>
      <TabList />
      <main>
        <Faults />
        {page ? <page.view /> : <TabPage key={selectedTab.value} tab={selectedTab.value} />}
        {!page && selectedTab.value === IDEABOX && <SetupHelp />}
        <Toasts />
        <MenuLayer />
        <DialogLayer />
      </main>
    </div>
  );
}
