import { RotateCcw } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Setting } from "@/api.gen";
import { showToast, t } from "@/base";
import { Button, Phrase, Select, Switch, useReach } from "@/ui";
import "./SettingRow.css";

export interface Shown extends Pick<Setting, "key" | "kind" | "label" | "description" | "value" | "choices"> {
  /** It is typed as for a shell. */
  isCode?: boolean;
  placeholder?: string;
}

interface ControlProps {
  setting: Shown;
  /** Says whether it was taken. */
  save: (value: unknown) => Promise<boolean>;
  forgetError: () => void;
  shared: { id: string; disabled: boolean; "aria-describedby": string; "aria-invalid": boolean };
}

const isNumber = ({ kind }: Shown) => kind === "int" || kind === "float";
const asText = ({ value }: Shown) => (Array.isArray(value) ? value.join("\n") : String(value ?? ""));
export const controlId = (key: string): string => `setting-${key.replace(".", "-")}`;

function parse(setting: Shown, text: string): unknown {
  // A number goes as it was typed: the backend reads it, as it does for `config set`.
  return setting.kind === "list" ? text.split("\n").filter((line) => line.trim()) : text;
}

/** Saves on Enter and on leaving. Esc takes back what was typed. */
function Typed({ setting, save, forgetError, shared }: ControlProps) {
  const saved = asText(setting);
  const [text, setText] = useState(saved);
  useEffect(() => setText(saved), [saved]);
  const inForce = useRef(saved);
  inForce.current = saved;

  async function commit() {
    if (text === saved) return forgetError();
    // An emptied number goes back to the value below it, which may be the one that was shown.
    if ((await save(parse(setting, text))) && isNumber(setting) && !text.trim()) setText(inForce.current);
  }

  // A one-line field would drop the line breaks of a script from the file.
  const hasLines = setting.kind === "list" || saved.includes("\n");
  const props = {
    ...shared,
    class: isNumber(setting) ? "input number" : setting.isCode ? "input code" : "input",
    value: text,
    spellcheck: false,
    autocapitalize: "off" as const,
    placeholder: setting.kind === "list" ? t("prefs.one_per_line") : setting.placeholder,
    onInput: (event: Event) => setText((event.currentTarget as HTMLInputElement).value),
    onBlur: commit,
    onKeyDown: (event: KeyboardEvent) => {
      if (event.key === "Enter" && !hasLines) commit();
      if (event.key !== "Escape" || text === saved) return;
      event.preventDefault();
      setText(saved);
      forgetError();
    },
  };
  if (hasLines) return <textarea {...props} rows={3} />;
  return <input {...props} dir="auto" inputMode={isNumber(setting) ? "decimal" : "text"} />;
}

function Control(props: ControlProps) {
  const { setting, save, shared } = props;
  if (setting.kind === "bool") return <Switch {...shared} on={setting.value === true} onChange={save} />;
  if (!setting.choices) return <Typed {...props} />;
  return <Select {...shared} value={asText(setting)} options={Object.entries(setting.choices)} onChange={save} />;
}

interface Props {
  setting: Shown;
  /** `null` resets it. */
  onSave?: (value: unknown) => Promise<unknown>;
  canReset?: boolean;
  /** In place of the one that its kind has. */
  control?: ComponentChildren;
  /** Under the row. */
  children?: ComponentChildren;
}

export function SettingRow({ setting, onSave, canReset, control, children }: Props) {
  const [error, setError] = useState<string | null>(null);
  const reach = useReach();
  const id = controlId(setting.key);

  async function save(value: unknown) {
    try {
      await onSave?.(value);
      setError(null);
      return true;
    } catch (failure) {
      const { message } = failure as Error;
      setError(message);
      // Leaving the page saves too, and then there is no row to show the refusal.
      if (!document.getElementById(id)) showToast({ text: `${setting.label}: ${message}`, failed: true });
      return false;
    }
  }

  function reset() {
    document.getElementById(id)?.focus();
    save(null);
  }

  const about = `${id}-about ${id}-error`;
  const shared = { id, disabled: !reach, "aria-describedby": about, "aria-invalid": error !== null };
  return (
    <div class="setting" data-kind={setting.kind}>
      <div class="setting-words">
        <label for={setting.kind === "table" ? undefined : id} title={setting.key}>
          {setting.label}
        </label>
        <p id={`${id}-about`}>
          <Phrase text={setting.description} />
        </p>
      </div>
      <div class="setting-control">
        {canReset && <Button icon={RotateCcw} label={t("prefs.reset", { name: setting.label })} onClick={reset} />}
        {control ?? <Control setting={setting} save={save} forgetError={() => setError(null)} shared={shared} />}
      </div>
      {error && (
        <p id={`${id}-error`} class="setting-extra field-error" role="alert">
          {error}
        </p>
      )}
      {children}
    </div>
  );
}
