// Each session's panes, and where the user was in them. This is in the first bundle; the views are not.

import { computed, signal } from "@preact/signals";
import { keep, keptKeys, memoryLoaded, recall } from "@/base";
import { shownSession } from "@/sessions/selection";
import type { Place } from "./view";

const MAX_SESSIONS = 100;
const LAYOUT = "layout-";
const PLACES = "places-";

export type ViewName = "queue" | "agent" | "shell" | "code" | "diff" | "todo" | "global";

export interface Pane {
  /** Stays with the pane when it moves. */
  id: number;
  view: ViewName;
  /** The last file of its code view. */
  path?: string;
}

export interface Layout {
  open: boolean;
  /** Always three. Those that are not shown wait at the end. */
  panes: Pane[];
  /** How much of the room each shown pane has. */
  shares: number[];
  focused: number;
  changedAt: number;
}

const FIRST_VIEWS: ViewName[] = ["agent", "queue", "todo"];
const FIRST: Layout = {
  open: false,
  panes: FIRST_VIEWS.map((view, id) => ({ id, view })),
  shares: [1, 1],
  focused: 1,
  changedAt: 0,
};

const changed = signal<Record<string, Layout>>({});

export function layoutOf(session: string): Layout {
  return changed.value[session] ?? (memoryLoaded.value ? recall<Layout>(LAYOUT + session) : null) ?? FIRST;
}

/** The id of the session whose workspace is on the screen. */
export const inWorkspace = computed(() => {
  const session = shownSession.value;
  return session?.report === null && layoutOf(session.id).open ? session.id : undefined;
});

/** By age, since a session that has no tab now may be restored. */
function forgetOldest(): void {
  const ids = keptKeys(LAYOUT).map((key) => key.slice(LAYOUT.length));
  const latestFirst = [...new Set(ids)].sort((a, b) => layoutOf(b).changedAt - layoutOf(a).changedAt);
  for (const id of latestFirst.slice(MAX_SESSIONS)) for (const prefix of [LAYOUT, PLACES]) keep(prefix + id, null);
}

export function change(session: string, part: Partial<Layout>): void {
  const before = layoutOf(session);
  const layout = { ...before, ...part, changedAt: Date.now() };
  changed.value = { ...changed.value, [session]: layout };
  keep(LAYOUT + session, layout);
  if (before === FIRST) forgetOldest();
}

export const shownPanes = ({ panes, shares }: Layout): Pane[] => panes.slice(0, shares.length);

const even = (count: number) => Array<number>(count).fill(1);

function swapped(panes: Pane[], one: number, other: number): Pane[] {
  return panes.map((pane, index) => panes[index === one ? other : index === other ? one : index] ?? pane);
}

/** The pane in use stays. */
export function setPaneCount(session: string, count: number): void {
  const { panes, focused } = layoutOf(session);
  const kept = Math.min(focused, count - 1);
  change(session, { panes: swapped(panes, focused, kept), shares: even(count), focused: kept });
}

export function closePane(session: string, index: number): void {
  const { panes, shares, focused } = layoutOf(session);
  change(session, {
    panes: [...panes.filter((_, at) => at !== index), ...panes.slice(index, index + 1)],
    shares: even(shares.length - 1),
    focused: Math.max(0, focused >= index ? focused - 1 : focused),
  });
}

/** Only code can be in two panes at once. For any other view the panes trade places. */
export function showView(session: string, index: number, view: ViewName, path?: string): void {
  const { panes } = layoutOf(session);
  const other = view === "code" ? -1 : panes.findIndex((pane) => pane.view === view);
  const replaced = panes.map((pane, at) => (at === index ? { ...pane, view, path: path ?? pane.path } : pane));
  change(session, { panes: other < 0 ? replaced : swapped(panes, index, other), focused: index });
}

/** Beside the agent's terminal if there is room, since one writes a draft while reading that. */
export function bringUp(session: string, view: ViewName): void {
  const layout = layoutOf(session);
  const shown = shownPanes(layout).map((pane) => pane.view);
  const spare = shown[layout.focused] === "agent" ? (layout.focused + 1) % shown.length : layout.focused;
  showView(session, shown.includes(view) ? shown.indexOf(view) : spare, view);
  change(session, { open: true });
}

export function placeOf(session: string, { id, view }: Pane): Place {
  const all = () => recall<Record<string, unknown>>(PLACES + session) ?? {};
  const named = (key: string) => `${view === "code" ? `code${id}` : view}.${key}`;
  return {
    get: <T>(key: string) => all()[named(key)] as T | undefined,
    set: (key, value) => keep(PLACES + session, { ...all(), [named(key)]: value }),
  };
}
