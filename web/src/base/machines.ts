// Other machines. As in scp, `box:` stands before what is on one. core/machines.py has the same rules.

import { computed, signal } from "@preact/signals";
import type { Machine } from "@/api.gen";
import { t } from "./catalog";
import { online } from "./state";
import { elapsed } from "./time";

/** A machine's name, or null for this one. */
export type Where = string | null;

const PREFIX = /^(?!(?:plan|pool|ideabox):)([a-z0-9][a-z0-9_.-]{0,31}):/;

export const machines = signal<Machine[]>([]);

export const machineNamed = (name: Where): Machine | undefined => machines.value.find((each) => each.name === name);

/** For a session's id or a folder. It does not say that there is such a machine. */
export const machineOf = (name: string | null | undefined): Where => PREFIX.exec(name ?? "")?.[1] ?? null;

/** As its own machine has it, and so as it goes into a note or a command. */
export const bare = (name: string): string => name.replace(PREFIX, "");

/** Only this machine's own prefix counts as there already, so a remote cannot name what is on another. */
export const onMachine = (machine: Where, name: string): string =>
  !machine || machineOf(name) === machine ? name : `${machine}:${name}`;

// As texts, so that those who read them are not woken by a machine's counts.
const allNames = computed(() => machines.value.map(({ name }) => name).join(" "));
export const namesInReach = computed(() =>
  machines.value.flatMap(({ name, state }) => (state === "online" ? name : [])).join(" "),
);

/** This machine, and then each other. */
export const everywhere = computed<Where[]>(() => [null, ...allNames.value.split(" ").filter(Boolean)]);

export const isAway = (machine: Where): boolean => Boolean(machine && !namesInReach.value.split(" ").includes(machine));

/** A request for something on this machine can be answered now. */
export const canReach = (machine: Where): boolean => online.value && !isAway(machine);

/** Such as "as of 4m ago". Null for a machine that is in reach, or was never heard of. */
export function ageWords(machine: Where): string | null {
  const since = isAway(machine) && machineNamed(machine)?.stale_since;
  return since ? t("machines.as_of", { age: elapsed(since) }) : null;
}
