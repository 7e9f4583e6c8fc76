// What the workspace's keys and buttons do.

import { signal } from "@preact/signals";
import { focusHome } from "@/base";
import { queueWanted } from "@/notes/state";
import { bringUp, change, layoutOf, shownPanes, showView, type ViewName } from "./state";
import { GLOBAL_TODO, PROJECT_TODO, type ViewActions } from "./view";

/** Of the panes on the screen, by their ids. */
export const registered = signal<Record<number, ViewActions | null>>({});

/** The session whose TODO.md is to go to its draft, as soon as it is ready. */
export const waitWanted = signal<string | null>(null);

export const lineWanted = signal<{ path: string; line: number } | null>(null);

/** Of the pane in use, or of one that many places on. */
export function actionsIn(session: string, step = 0): ViewActions | undefined {
  const layout = layoutOf(session);
  const panes = shownPanes(layout);
  const pane = panes[(layout.focused + step) % panes.length];
  return (pane && registered.value[pane.id]) ?? undefined;
}

/** Once the change that was just made is on the screen. */
export const refocus = (): void => queueMicrotask(focusHome);

export function toggleWorkspace(session: string): void {
  // What replaces this page takes the focus only if it is free.
  (document.activeElement as HTMLElement | null)?.blur();
  change(session, { open: !layoutOf(session).open });
}

export function stepPane(session: string, step: number): void {
  const { focused, shares } = layoutOf(session);
  change(session, { focused: (focused + step + shares.length) % shares.length });
  refocus();
}

export function goToWait(session: string): void {
  bringUp(session, "todo");
  waitWanted.value = session;
  refocus();
}

/** From a terminal it sends the draft of TODO.md, but only one that is in sight. */
export function senderIn(session: string): (() => void) | undefined {
  const layout = layoutOf(session);
  if (layout.panes[layout.focused]?.view === "queue") return undefined;
  const todo = shownPanes(layout).find(({ view }) => view === "todo");
  return actionsIn(session)?.send ?? (todo && registered.value[todo.id]?.send);
}

/** As mere code, TODO.md would look the same as in its own view, and its keys would do something else. */
const viewFor = (path: string): ViewName => (path === PROJECT_TODO ? "todo" : path === GLOBAL_TODO ? "global" : "code");

export function showFile(session: string, index: number, path: string): void {
  const view = viewFor(path);
  showView(session, index, view, view === "code" ? path : undefined);
  refocus();
}

/** In a pane that has the file's view already, or else the next one, so that the diff stays in sight. */
export function openBeside(session: string, path: string, line: number): void {
  const layout = layoutOf(session);
  const index = shownPanes(layout).findIndex(({ view }) => view === viewFor(path));
  showFile(session, index < 0 ? (layout.focused + 1) % layout.shares.length : index, path);
  lineWanted.value = { path, line };
}

export function followQueueWanted(): void {
  queueWanted.subscribe((wanted) => wanted && layoutOf(wanted.tab).open && bringUp(wanted.tab, "queue"));
}
