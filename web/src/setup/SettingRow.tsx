import { RotateCcw } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Setting } from "@/api.gen";
import { attempt, baseApi, commandById, online, showToast, t } from "@/base";
import { Button, CopyCommand, Phrase, Select, Switch } from "@/ui";
import { setupApi } from "./api";
import { SettingTable } from "./SettingTable";
import "./SettingRow.css";

interface ControlProps {
  setting: Setting;
  save: (value: unknown) => void;
  shared: { id: string; disabled: boolean; "aria-describedby": string; "aria-invalid": boolean };
}

const isNumber = ({ kind }: Setting) => kind === "int" || kind === "float";
const asText = ({ value }: Setting) => (Array.isArray(value) ? value.join("\n") : String(value ?? ""));

function parse(setting: Setting, text: string): unknown {
  // A number goes as it was typed: the backend reads it, as it does for `config set`.
  return setting.kind === "list" ? text.split("\n").filter((line) => line.trim()) : text;
}

/** Saves on Enter and on leaving. Esc takes back what was typed. */
function Typed({ setting, save, shared }: ControlProps) {
  const saved = asText(setting);
  const [text, setText] = useState(saved);
  useEffect(() => setText(saved), [saved]);
  const commit = () => (text !== saved || shared["aria-invalid"]) && save(parse(setting, text));
  const props = {
    ...shared,
    class: isNumber(setting) ? "input number" : "input",
    value: text,
    spellcheck: false,
    onInput: (event: Event) => setText((event.currentTarget as HTMLInputElement).value),
    onBlur: commit,
    onKeyDown: (event: KeyboardEvent) => {
      if (event.key === "Enter" && setting.kind !== "list") commit();
      if (event.key !== "Escape" || text === saved) return;
      event.preventDefault();
      setText(saved);
    },
  };
  if (setting.kind === "list") return <textarea {...props} rows={3} placeholder={t("prefs.one_per_line")} />;
  return <input {...props} dir="auto" inputMode={isNumber(setting) ? "decimal" : "text"} />;
}

function Control({ setting, save, shared }: ControlProps) {
  if (setting.key === "shortcuts") return <Button onClick={() => commandById("help")?.run()}>{t("keys.edit")}</Button>;
  if (setting.kind === "table") {
    return <Button onClick={() => attempt(setupApi.open("settings"))}>{t("prefs.edit_in_file")}</Button>;
  }
  if (setting.kind === "bool") return <Switch {...shared} on={setting.value === true} onChange={save} />;
  if (!setting.choices) return <Typed setting={setting} save={save} shared={shared} />;
  return <Select {...shared} value={asText(setting)} options={Object.entries(setting.choices)} onChange={save} />;
}

export function SettingRow({ setting, onSaved }: { setting: Setting; onSaved: () => void }) {
  const [error, setError] = useState<string | null>(null);
  const id = `setting-${setting.key}`;
  const changed = setting.kind !== "table" && JSON.stringify(setting.value) !== JSON.stringify(setting.default);

  async function save(value: unknown) {
    try {
      await baseApi.setSetting(setting.key, value);
      setError(null);
      onSaved();
    } catch (failure) {
      const { message } = failure as Error;
      setError(message);
      // Leaving the page saves too, and then there is no row to show the refusal.
      if (!document.getElementById(id)) showToast({ text: message, failed: true });
    }
  }

  function reset() {
    document.getElementById(id)?.focus();
    save(null);
  }

  const shared = { id, disabled: !online.value, "aria-describedby": `${id}-about`, "aria-invalid": error !== null };
  return (
    <div class="setting" data-kind={setting.kind}>
      <div class="setting-words">
        <label for={id} title={setting.key}>
          {setting.label}
        </label>
        <p id={`${id}-about`}>
          <Phrase text={setting.description} />
        </p>
      </div>
      <div class="setting-control">
        {changed && <Button icon={RotateCcw} label={t("prefs.reset", { name: setting.label })} onClick={reset} />}
        <Control setting={setting} save={save} shared={shared} />
      </div>
      {setting.kind === "table" && <SettingTable setting={setting} />}
      {error && (
        <p class="setting-extra field-error" role="alert">
          {error}
        </p>
      )}
      {setting.key === "hotkey" && (
        <p class="setting-extra">
          {t("prefs.bind")} <CopyCommand command="thenq quick" />
        </p>
      )}
    </div>
  );
}
