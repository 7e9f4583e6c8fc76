import type { Note } from "@/api.gen";
import { type Key, t } from "@/base";

export const statusWords = ({ status, marked_done }: Note): string =>
  t(marked_done ? "status.marked_done" : `status.${status}`);

/** For a `hold_detail` or a `waits_for`. */
export const holdWords = (detail: string): string => t(`hold.${detail}` as Key);

export const firstLine = (text: string): string =>
  text
    .trim()
    .split("\n", 1)[0]
    ?.replace(/^(.{99}).{2,}/u, "$1…") ?? "";
