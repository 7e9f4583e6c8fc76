import {
  ArrowDown,
  ArrowUp,
  ArrowUpToLine,
  Check,
  Copy,
  CornerUpRight,
  Pencil,
  Play,
  Star,
  StarOff,
  Timer,
  Trash2,
} from "lucide-preact";
import type { Note } from "@/api.gen";
import { type Key, t } from "@/base/catalog";
import { ALT, CONDITIONS_KEY, KEYS, printKeys } from "@/base/keys";
import { copyText } from "@/base/toasts";
import { tabChoices } from "@/sessions/menuItems";
import { type MenuItem, openMenu } from "@/ui/Menu";
import { deleteNote, finishNote, moveToEnd, moveToTab, neighbour, takePlaceOf, toggleStar } from "../actions";
import { changeConditions } from "../conditions/ConditionsDialog";
import { startEdit } from "../editing";
import { canChange, isWaiting, tabOf } from "../state";

/** What a row offers on behalf of later subjects. */
export interface RowExtras {
  /** What Send would do with this note. */
  sendLabel(note: Note): Key;
  startSessionWith(note: Note): void;
}

export function destinations(note: Note): MenuItem[] {
  return tabChoices((tab) => moveToTab(note, tab)).filter(({ tab }) => tab !== tabOf(note));
}

export function openMoveMenu(note: Note, anchor: HTMLElement): void {
  openMenu({ anchor, label: t("note.move_to"), groups: [destinations(note)] });
}

export function openNoteMenu(note: Note, anchor: HTMLElement, extras: RowExtras): void {
  const star: MenuItem = {
    label: t(note.starred ? "note.unstar" : "note.star"),
    icon: note.starred ? StarOff : Star,
    keys: `${ALT}S`,
    run: () => toggleStar(note),
  };
  const done: MenuItem = { label: t("note.done"), icon: Check, keys: `${ALT}D`, run: () => finishNote(note) };
  const copy: MenuItem = { label: t("note.copy"), icon: Copy, run: () => copyText(note.text) };
  const label = t("note.more");
  const edit: MenuItem = { label: t("note.edit"), icon: Pencil, keys: KEYS.enter, run: () => startEdit(note) };
  const moveTo: MenuItem = {
    label: t("note.move_to"),
    icon: CornerUpRight,
    keys: `${ALT}M`,
    disabled: destinations(note).length === 0,
    run: () => openMoveMenu(note, anchor),
  };
  const remove: MenuItem = {
    label: t("note.delete"),
    icon: Trash2,
    keys: KEYS.remove,
    danger: true,
    run: () => deleteNote(note),
  };
  if (!isWaiting(note)) {
    openMenu({
      anchor,
      label,
      groups: canChange(note)
        ? [
            [edit, star, copy, moveTo],
            [done, remove],
          ]
        : [[star, copy, done]],
    });
    return;
  }

  const [above, below] = [neighbour(note, -1), neighbour(note, 1)];
  const groups = [
    [
      edit,
      star,
      copy,
      { label: t("conditions.open"), icon: Timer, keys: printKeys(CONDITIONS_KEY), run: () => changeConditions(note) },
    ],
    [
      {
        label: t("note.top"),
        icon: ArrowUpToLine,
        keys: `${ALT}Home`,
        disabled: !above,
        run: () => moveToEnd(note, "top"),
      },
      { label: t("note.up"), icon: ArrowUp, keys: KEYS.up, disabled: !above, run: () => takePlaceOf(note, above) },
      {
        label: t("note.down"),
        icon: ArrowDown,
        keys: KEYS.down,
        disabled: !below,
        run: () => takePlaceOf(note, below),
      },
      moveTo,
    ],
    note.session ? [] : [{ label: t("launch.with_note"), icon: Play, run: () => extras.startSessionWith(note) }],
    [done, remove],
  ];
  openMenu({ anchor, label, groups });
}
