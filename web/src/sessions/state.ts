import { computed, signal } from "@preact/signals";
import type { Session } from "@/api.gen";
import { machineOf, t, type Where } from "@/base";
import { byProject } from "./projectGroups";

/** A tab is named by its session's id, or by this. */
export const IDEABOX = "ideabox";
export const sessions = signal<Session[]>([]);
export const lastUsed = signal<string | null>(null);
/** The sessions whose last note waits for its verdict. Their agents are free, but their work is not finished. */
export const beingVerified = signal<string[]>([]);
export const projectGroups = computed(() => byProject(sessions.value));
/** As the side list has them. */
export const listedSessions = computed(() => projectGroups.value.flatMap((group) => group.sessions));
export const tabs = computed(() => [IDEABOX, ...listedSessions.value.map((session) => session.id)]);
export const unreadCount = computed(() => sessions.value.reduce((sum, { unread }) => sum + unread, 0));
export const sessionsOn = (machine: Where): Session[] => sessions.value.filter(({ id }) => machineOf(id) === machine);

/** Changes when a session on this machine comes, goes or changes its state. */
export const sessionStates = (machine: Where): string =>
  sessionsOn(machine)
    .map(({ id, state }) => id + state)
    .join();
export const sessionOf = (tab: string): Session | undefined => sessions.value.find((session) => session.id === tab);
export const labelOf = (tab: string): string => sessionOf(tab)?.label ?? t("ideabox");

export const takesNotes = (session: Session | undefined): boolean =>
  session !== undefined && session.state !== "ended" && session.report === null;

/** A session that is new goes to the end of its project. */
export function updateSession(session: Session): void {
  const all = sessions.value;
  sessions.value = sessionOf(session.id) ? all.map((s) => (s.id === session.id ? session : s)) : [...all, session];
}
