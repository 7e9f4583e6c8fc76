import { computed, signal } from "@preact/signals";
import { asTag, language, t } from "./catalog";

const TICK_MS = 15_000;
const UNITS = [
  ["time.days", 86_400],
  ["time.hours", 3600],
  ["time.minutes", 60],
  ["time.seconds", 1],
] as const;
const now = signal(Date.now());

export function startClock(): void {
  const tick = () => {
    if (!document.hidden) now.value = Date.now();
  };
  setInterval(tick, TICK_MS);
  document.addEventListener("visibilitychange", tick);
}

export const hasPassed = (at: string): boolean => Date.parse(at) <= now.value;

/** How long ago, in the largest whole unit: "4m". */
export function elapsed(since: string): string {
  const seconds = (now.value - Date.parse(since)) / 1000;
  const [key, size] = UNITS.find(([, size]) => seconds >= size) ?? UNITS[3];
  return size === 1 ? t("time.now") : t(key, { count: Math.floor(seconds / size) });
}

/** A duration in its two largest units: "4m 7s". `short` leaves out a second one that is zero. */
export function stopwatch(milliseconds: number, { short = false } = {}): string {
  let rest = Math.max(0, Math.floor(milliseconds / 1000));
  const units = UNITS.filter(([, size]) => rest >= size || size === 1).slice(0, 2);
  const parts = units.map(([key, size], index) => {
    const count = Math.floor(rest / size);
    rest %= size;
    return short && index > 0 && count === 0 ? "" : t(key, { count });
  });
  return parts.join(" ").trim();
}

/** The chosen language, in the desktop's own variety of it (en-GB), and on a 24-hour clock if the desktop has one. */
export const clockLocale = computed(() => {
  const desktop = navigator.languages.flatMap((name) => asTag(name) ?? []);
  const variety = desktop.find((tag) => tag.startsWith(`${language()}-`));
  const { hour12 } = new Intl.DateTimeFormat(desktop, { hour: "numeric" }).resolvedOptions();
  return new Intl.Locale(variety ?? language(), hour12 ? {} : { hourCycle: "h23" }).toString();
});

/** The time of day, with the date unless it is today. */
export function moment(at: string): string {
  const date = new Date(at);
  const today = date.toDateString() === new Date(now.value).toDateString();
  const day = today ? {} : ({ month: "short", day: "numeric" } as const);
  return date.toLocaleString(clockLocale.value, { ...day, hour: "numeric", minute: "2-digit" });
}
