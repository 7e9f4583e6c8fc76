import { clockLocale, stopwatch, t } from "@/base";
import { Button, CodeInput, useLookup } from "@/ui";
import { notesApi } from "../api";

const TYPING_MS = 250;
const PRESETS = [
  ["conditions.preset.soon", "+30m"],
  ["conditions.preset.later", "+2h"],
  ["conditions.preset.morning", "09:00"],
] as const;

/** A moment as one would type it here. */
export function asTyped(at: string | null): string {
  return at ? at.slice(0, 16).replace("T", " ") : "";
}

/** With the zone, which tells the two halves of a doubled hour apart. */
const inFull = (at: string) =>
  new Date(at).toLocaleString(clockLocale.value, {
    weekday: "long",
    year: "numeric",
    month: "long",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });

function describe(at: string): string {
  const seconds = (Date.parse(at) - Date.now()) / 1000;
  const step = seconds > 90 ? 60 : 1;
  const span = stopwatch(Math.round(seconds / step) * step * 1000, { short: true });
  return t("conditions.at_preview", { time: inFull(at), span });
}

export function TimeField({ id, text, onChange }: { id: string; text: string; onChange: (text: string) => void }) {
  const ask = async () => describe((await notesApi.when(text)).at);
  const { value: preview, error } = useLookup(text.trim() ? text : null, ask, TYPING_MS);

  return (
    <>
      <div class="condition-control">
        <CodeInput
          id={id}
          placeholder={t("conditions.at_example")}
          aria-describedby={`${id}-help`}
          aria-invalid={error ? true : undefined}
          value={text}
          onChange={onChange}
        />
        {PRESETS.map(([label, value]) => (
          <Button key={value} onClick={() => onChange(value)}>
            {t(label)}
          </Button>
        ))}
      </div>
      <p id={`${id}-help`} role="status" data-tone={error ? "danger" : preview && "good"}>
        {error ?? preview ?? t("conditions.at_help")}
      </p>
    </>
  );
}
