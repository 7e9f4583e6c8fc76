import { signal } from "@preact/signals";

export const paused = signal(false);
