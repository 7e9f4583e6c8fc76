import { signal } from "@preact/signals";

export const problems = signal<string[]>([]);
