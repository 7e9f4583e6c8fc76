import { batch, computed, signal } from "@preact/signals";
import type { Note, Session, State } from "@/api.gen";
import { t } from "./catalog";

/** A tab is named by its session's id, or by this. */
export const IDEABOX = "ideabox";
const NO_NOTES: Note[] = [];

export const connection = signal<"online" | "offline" | "signed_out">("offline");
export const online = computed(() => connection.value === "online");
export const loaded = signal(false);
export const sessions = signal<Session[]>([]);
export const settings = signal<State["settings"]>({});
export const problems = signal<string[]>([]);
export const paused = signal(false);
/** How many sessions are offered for restoring. */
export const restorable = signal(0);
export const lastUsed = signal<string | null>(null);
export const queues = signal(new Map<string, Note[]>());

export const tabs = computed(() => [IDEABOX, ...sessions.value.map((session) => session.id)]);
export const unreadCount = computed(() => sessions.value.reduce((sum, { unread }) => sum + unread, 0));
/** Changes when a session comes, goes or changes its state. */
export const sessionStates = computed(() => sessions.value.map(({ id, state }) => id + state).join());
export const tabOf = (note: Note): string => note.session ?? IDEABOX;
export const notesOf = (tab: string): Note[] => queues.value.get(tab) ?? NO_NOTES;
export const sessionOf = (tab: string): Session | undefined => sessions.value.find((session) => session.id === tab);
export const labelOf = (tab: string): string => sessionOf(tab)?.label ?? t("ideabox");
export const findNote = (id: string): Note | undefined => [...queues.value.values()].flat().find((n) => n.id === id);

/** Not handed over yet, so it can still be changed, moved or taken back. */
export const isWaiting = (note: Note): boolean => note.status === "queued" || note.status === "armed";

export function applyState(state: State): void {
  const grouped = new Map<string, Note[]>();
  for (const note of state.notes) {
    const queue = grouped.get(tabOf(note));
    if (queue) queue.push(note);
    else grouped.set(tabOf(note), [note]);
  }
  batch(() => {
    sessions.value = state.sessions;
    queues.value = grouped;
    settings.value = state.settings;
    problems.value = state.problems;
    lastUsed.value = state.last_used;
    paused.value = state.paused;
    restorable.value = state.restorable;
    loaded.value = true;
  });
}

export function applyTab(session: Session | null, changed: Note[], order: string[] | null): void {
  const tab = session?.id ?? IDEABOX;
  batch(() => {
    if (session) {
      const all = sessions.value;
      sessions.value = sessionOf(session.id) ? all.map((s) => (s.id === session.id ? session : s)) : [...all, session];
    }
    if (changed.length === 0 && !order) return;
    const known = new Map([...notesOf(tab), ...changed].map((note) => [note.id, note]));
    const notes = order ? order.flatMap((id) => known.get(id) ?? []) : [...known.values()];
    queues.value = new Map(queues.value).set(tab, notes);
  });
}
