import {
  ArrowDown,
  ArrowUp,
  ArrowUpToLine,
  Check,
  CornerUpRight,
  Lightbulb,
  Pencil,
  Star,
  StarOff,
  Trash2,
} from "lucide-preact";
import { api } from "../api";
import type { Note } from "../api.gen";
import { t } from "../catalog";
import { KEYS } from "../input/keys";
import { deleteNote, finishNote, moveToTab, neighbour, takePlaceOf } from "../state/actions";
import { startEdit } from "../state/editing";
import { IDEABOX, isWaiting, notesOf, sessions, tabOf } from "../state/store";
import { attempt } from "../state/toasts";
import { type MenuItem, openMenu } from "../ui/Menu";
import { STATES } from "./states";

export function destinations(note: Note): MenuItem[] {
  const live = sessions.value.filter((session) => session.state !== "ended");
  return [{ id: IDEABOX, label: t("ideabox"), icon: Lightbulb }, ...live.map((s) => ({ ...s, ...STATES[s.state] }))]
    .filter(({ id }) => id !== tabOf(note))
    .map(({ id, label, icon }) => ({ label, icon, run: () => moveToTab(note, id) }));
}

export function openMoveMenu(note: Note, anchor: HTMLElement): void {
  openMenu({ anchor, label: t("note.move_to"), groups: [destinations(note)] });
}

export function openNoteMenu(note: Note, anchor: HTMLElement): void {
  const star: MenuItem = {
    label: t(note.starred ? "note.unstar" : "note.star"),
    icon: note.starred ? StarOff : Star,
    run: () => attempt(api.change(note.id, { starred: !note.starred })),
  };
  const done: MenuItem = { label: t("note.done"), icon: Check, run: () => finishNote(note) };
  const label = t("note.more");
  if (!isWaiting(note)) {
    openMenu({ anchor, label, groups: [[star, done]] });
    return;
  }

  const [above, below] = [neighbour(note, -1), neighbour(note, 1)];
  const first = notesOf(tabOf(note)).find(isWaiting);
  const groups = [
    [{ label: t("note.edit"), icon: Pencil, keys: KEYS.enter, run: () => startEdit(note) }, star],
    [
      { label: t("note.top"), icon: ArrowUpToLine, disabled: !above, run: () => takePlaceOf(note, first) },
      { label: t("note.up"), icon: ArrowUp, keys: KEYS.up, disabled: !above, run: () => takePlaceOf(note, above) },
      {
        label: t("note.down"),
        icon: ArrowDown,
        keys: KEYS.down,
        disabled: !below,
        run: () => takePlaceOf(note, below),
      },
      {
        label: t("note.move_to"),
        icon: CornerUpRight,
        disabled: destinations(note).length === 0,
        run: () => openMoveMenu(note, anchor),
      },
    ],
    [done, { label: t("note.delete"), icon: Trash2, keys: KEYS.remove, danger: true, run: () => deleteNote(note) }],
  ];
  openMenu({ anchor, label, groups });
}
