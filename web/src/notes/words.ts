import { type Key, t } from "@/base";

/** For a `hold_detail` or a `waits_for`. */
export const holdWords = (detail: string): string => t(`hold.${detail}` as Key);

export const firstLine = (text: string): string =>
  text
    .trim()
    .split("\n", 1)[0]
    ?.replace(/^(.{99}).{2,}/u, "$1…") ?? "";
