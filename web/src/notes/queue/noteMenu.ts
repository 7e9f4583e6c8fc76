import {
  ArrowDown,
  ArrowUp,
  ArrowUpToLine,
  Check,
  Copy,
  CornerUpRight,
  Lightbulb,
  Pencil,
  Play,
  Star,
  StarOff,
  Timer,
  Trash2,
} from "lucide-preact";
import type { Note } from "@/api.gen";
import { t } from "@/base/catalog";
import { CONDITIONS_KEY, KEYS, printKeys } from "@/base/keys";
import { IDEABOX, isWaiting, sessions, tabOf } from "@/base/state";
import { takesNotes } from "@/delivery/holds";
import { openNewSession } from "@/projects/launch/NewSessionDialog";
import { STATES } from "@/sessions/status";
import { type MenuItem, openMenu } from "@/ui/Menu";
import {
  canChange,
  copyText,
  deleteNote,
  finishNote,
  moveToEnd,
  moveToTab,
  neighbour,
  takePlaceOf,
  toggleStar,
} from "../actions";
import { changeConditions } from "../conditions/ConditionsDialog";
import { startEdit } from "../editing";

/** "Alt+", as this keyboard prints it. */
export const ALT = KEYS.up.replace("↑", "");

/** The ideabox and the live sessions, as the items of a menu. */
export function tabChoices(choose: (tab: string) => unknown): (MenuItem & { tab: string })[] {
  const live = sessions.value.filter(takesNotes);
  const all = [
    { id: IDEABOX, label: t("ideabox"), icon: Lightbulb },
    ...live.map((s) => ({ ...s, ...STATES[s.state] })),
  ];
  return all.map(({ id, label, icon }) => ({ tab: id, label, icon, run: () => choose(id) }));
}

export function destinations(note: Note): MenuItem[] {
  return tabChoices((tab) => moveToTab(note, tab)).filter(({ tab }) => tab !== tabOf(note));
}

export function openMoveMenu(note: Note, anchor: HTMLElement): void {
  openMenu({ anchor, label: t("note.move_to"), groups: [destinations(note)] });
}

export function openNoteMenu(note: Note, anchor: HTMLElement): void {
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
    note.session ? [] : [{ label: t("launch.with_note"), icon: Play, run: () => openNewSession({ note }) }],
    [done, remove],
  ];
  openMenu({ anchor, label, groups });
}
