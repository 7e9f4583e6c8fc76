import { computed, signal } from "@preact/signals";
import type { State } from "@/api.gen";

export const connection = signal<"online" | "offline" | "signed_out">("offline");
export const online = computed(() => connection.value === "online");
export const loaded = signal(false);
export const settings = signal<State["settings"]>({});
