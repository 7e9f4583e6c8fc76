// The quick-note box: one draft, and the tab that it is aimed at.

import { computed, effect, signal, untracked } from "@preact/signals";
import { keep, memoryLoaded, recall } from "@/base";
import { IDEABOX, lastUsed, sessionOf, tabs, takesNotes } from "@/sessions/state";
import { Draft } from "../drafts";

const TARGET = "quick-target";

export function quickNote() {
  const draft = new Draft("quick-draft");
  /** Null follows the tab that was used last. */
  const chosen = signal<string | null>(null);
  const targets = computed(() => tabs.value.filter((tab) => tab === IDEABOX || takesNotes(sessionOf(tab))));
  // Never another session than the one meant: the note must not go to the wrong agent.
  const target = computed(() => targets.value.find((tab) => tab === (chosen.value ?? lastUsed.value)) ?? IDEABOX);
  const written = computed(() => draft.text.value !== "");

  // The target stays put under words that were written for it, through a crash too.
  let restored = false;
  effect(() => {
    if (!memoryLoaded.value) return;
    if (!restored) chosen.value = untracked(() => chosen.value ?? recall<string>(TARGET));
    restored = true;
    if (written.value) chosen.value ??= target.peek();
    keep(TARGET, written.value ? chosen.value : null);
  });

  function aim(tab: string | null): void {
    if (tab !== null || !written.value) chosen.value = tab;
  }

  return { draft, targets, target, aim };
}
