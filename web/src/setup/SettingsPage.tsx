import { FilePen } from "lucide-preact";
import { attempt, catalog, settings, t } from "@/base";
import { Button, PageFrame, useFetched } from "@/ui";
import { setupApi } from "./api";
import { SettingRow } from "./SettingRow";

export function SettingsPage() {
  const [found, refresh] = useFetched(setupApi.settings, [JSON.stringify(settings.value), catalog.value]);
  const fields = found?.fields ?? [];
  const groups = [...new Set(fields.map(({ group }) => group))];
  return (
    <PageFrame
      title={t("prefs.title")}
      about={t("prefs.about")}
      actions={
        <Button icon={FilePen} title={found?.path} onClick={() => attempt(setupApi.open("settings"))}>
          {t("prefs.open_file")}
        </Button>
      }
    >
      {groups.map((group, index) => (
        // Not keyed by its name, which changes with the language while a control in it has the focus.
        <div class="group" key={index}>
          <h2>{group}</h2>
          <div class="card">
            {fields
              .filter((setting) => setting.group === group)
              .map((setting) => (
                <SettingRow key={setting.key} setting={setting} onSaved={refresh} />
              ))}
          </div>
        </div>
      ))}
    </PageFrame>
  );
}
