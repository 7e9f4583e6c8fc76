// What stands in the form for a new plan. It outlives its page and the window, so that a pasted plan is never lost.

import { effect, signal } from "@preact/signals";
import { keep, memoryLoaded, recall } from "@/base";
import { isPath } from "@/projects/paths";
import type { NewPlan, Order } from "../api";

export const MOST_AGENTS = 32;
const KEPT = "new-plan";
const BLANK = {
  directory: null as string | null,
  /** Without one, the plan is the text. */
  file: "",
  text: "",
  agents: "3",
  preset: "",
  verify: "",
  into: "",
  order: null as Order | null,
};

export type Form = typeof BLANK;
export const form = signal(BLANK);

effect(() => {
  const kept = memoryLoaded.value && recall<Form>(KEPT);
  if (kept && !form.peek().text) form.value = { ...BLANK, ...kept };
});

export function change(changes: Partial<Form>): void {
  // An order counts the items of one plan, and would tie the wrong ones of another.
  const isOtherPlan = "file" in changes || "text" in changes;
  form.value = { ...form.value, ...(isOtherPlan && { order: null }), ...changes };
  keep(KEPT, form.value.text || form.value.file ? form.value : null);
}

/** After a start. Pasted text goes only if it was the plan, and nothing goes that has been changed meanwhile. */
export function spend(sent: Form): void {
  if (form.value === sent) change({ file: "", text: sent.file ? sent.text : "", verify: "", into: "" });
}

export const hasAgents = ({ agents }: Form): boolean => /^\d+$/.test(agents) && +agents >= 1 && +agents <= MOST_AGENTS;

/** Null while something is missing. */
export function asRequest(filled: Form): NewPlan | null {
  const { directory, file, text, agents, preset, verify, into, order } = filled;
  if (!directory || !isPath(directory) || !hasAgents(filled) || !(file || text.trim())) return null;
  return {
    directory,
    ...(file ? { file } : { text }),
    agents: Number(agents),
    preset: preset || undefined,
    verify: verify.trim() || null,
    into: into.trim() || null,
    order,
  };
}
