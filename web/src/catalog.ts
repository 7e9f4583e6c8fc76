import { signal } from "@preact/signals";
import type english from "../../locales/en.json";

/** Only the type comes from the English file, so that a missing string fails the type check. */
export type Key = keyof typeof english;
type Counted<K> = K extends `${infer Stem}.other` ? Stem : never;
type Values = Record<string, string | number>;

export const catalog = signal<Record<string, string> | null>(null);

export const language = (): string => catalog.value?.["language.code"] ?? "en";

function fill(text: string, values: Values): string {
  return text.replace(/\{(\w+)\}/g, (placeholder, name) => String(values[name] ?? placeholder));
}

export function t(key: Key, values: Values = {}): string {
  return fill(catalog.value?.[key] ?? key, values);
}

/** A string that has a form for each plural category: `KEY.one`, `KEY.other` and so on. */
export function plural(stem: Counted<Key>, count: number, values: Values = {}): string {
  const form = catalog.value?.[`${stem}.${new Intl.PluralRules(language()).select(count)}`];
  return fill(form ?? t(`${stem}.other`), { count, ...values });
}
