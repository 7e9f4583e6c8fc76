import { computed, signal } from "@preact/signals";
import type english from "../../../locales/en.json";

/** Only the type comes from the English file, so that a missing string fails the type check. */
export type Key = keyof typeof english;
type Counted<K> = K extends `${infer Stem}.other` ? Stem : never;
type Values = Record<string, string | number>;

export const catalog = signal<Record<string, string> | null>(null);

/** As Intl takes it, or null. A user's catalog may say "pt_BR", and WebKitGTK reports the POSIX locale as "C". */
export function asTag(name: string): string | null {
  try {
    return new Intl.Locale(name.replaceAll("_", "-")).baseName;
  } catch {
    return null;
  }
}

const tag = computed(() => asTag(catalog.value?.["language.code"] ?? "en") ?? "en");
const pluralRules = computed(() => new Intl.PluralRules(tag.value));

export const language = (): string => tag.value;

function fill(text: string, values: Values): string {
  return text.replace(/\{(\w+)\}/g, (placeholder, name) => String(values[name] ?? placeholder));
}

export function t(key: Key, values: Values = {}): string {
  return fill(catalog.value?.[key] ?? key, values);
}

/**
 * A string that has a form for each plural category: `KEY.one`, `KEY.other` and so on. `KEY.one` serves 1 even in a
 * language without plurals ("Restore", not "Restore all"), and another number only if it shows the count.
 */
export function plural(stem: Counted<Key>, count: number, values: Values = {}): string {
  const category = count === 1 ? "one" : pluralRules.value.select(count);
  const form = catalog.value?.[`${stem}.${category}`];
  const fits = form && (count === 1 || category !== "one" || form.includes("{count}"));
  return fill(fits ? form : t(`${stem}.other`), { count, ...values });
}
