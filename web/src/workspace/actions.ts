// What the workspace's keys and buttons do.
import { signal } from "@preact/signals";
import { focusHome } from "../input/focus";
import { attempt } from "../state/toasts";
import { bringUp, change, layoutOf, shownPanes, showView } from "./layout";
import type { ViewActions } from "./view";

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

/** In a pane that shows code already, or else the next one, so that the diff stays in sight. */
export function openBeside(session: string, path: string, line: number): void {
  const layout = layoutOf(session);
  const index = shownPanes(layout).findIndex(({ view }) => view === "code");
  showView(session, index < 0 ? (layout.focused + 1) % layout.shares.length : index, "code", path);
  lineWanted.value = { path, line };
  refocus();
}

export function openInPane(session: string): void {
  attempt(import("./open").then(({ pickForPane }) => pickForPane(session)));
}
