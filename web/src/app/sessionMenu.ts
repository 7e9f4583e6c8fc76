import { signal } from "@preact/signals";
import {
  Ban,
  Circle,
  Copy,
  CornerUpRight,
  History,
  Palette,
  Pencil,
  Power,
  RotateCw,
  SquareTerminal,
  X,
} from "lucide-preact";
import type { Session } from "@/api.gen";
import { api } from "@/base/api";
import { catalog, t } from "@/base/catalog";
import { isWaiting, notesOf } from "@/base/state";
import { attempt } from "@/base/toasts";
import { takesNotes } from "@/delivery/holds";
import { closeTab, copyText, moveAllNotes } from "@/notes/actions";
import { tabChoices } from "@/notes/queue/noteMenu";
import { launchApi } from "@/projects/api";
import { confirmQuit } from "@/projects/launch/QuitDialog";
import { startAgain } from "@/projects/launch/StartAgain";
import { type MenuItem, openMenu } from "@/ui/Menu";

export const SESSION_MENU = "session-menu";

/** The session whose name is being edited. */
export const renaming = signal<string | null>(null);

export function startRename(session: Session): void {
  renaming.value = session.id;
}

export const openTerminal = (session: Session): Promise<boolean> => attempt(api.openTerminal(session.id));

export const toggleDisabled = ({ id, disabled }: Session): Promise<boolean> =>
  attempt(launchApi.disable(id, !disabled), { text: t(disabled ? "restore.enabled" : "restore.disabled") });

function openUnderButton(label: string, items: MenuItem[]): void {
  openMenu({ anchor: document.getElementById(SESSION_MENU) ?? document.body, label, groups: [items] });
}

function colorChoices(session: Session): MenuItem[] {
  return Object.entries(session.color_names).map(([name, color]) => ({
    label: catalog.value?.[`color.${name}`] ?? name,
    icon: Circle,
    color,
    checked: color === session.color,
    run: () => attempt(api.recolor(session.id, name)),
  }));
}

/** What can be done with the session whose page is open. */
export function sessionActions(session: Session): MenuItem[] {
  const others = tabChoices((tab) => moveAllNotes(session.id, tab)).filter(({ tab }) => tab !== session.id);
  const always: MenuItem[] = [
    { label: t("session.copy_folder"), icon: Copy, run: () => copyText(session.cwd) },
    {
      label: t("session.notes_to"),
      icon: CornerUpRight,
      disabled: !notesOf(session.id).some(isWaiting),
      run: () => openUnderButton(t("session.notes_to"), others),
    },
  ];
  const { disabled } = session;
  const offer: MenuItem = {
    label: t(disabled ? "restore.enable" : "restore.disable"),
    icon: disabled ? History : Ban,
    run: () => toggleDisabled(session),
  };
  const close: MenuItem = { label: t("closed.close"), icon: X, run: () => closeTab(session.id) };
  if (session.report !== null) return [...always, close];
  if (!takesNotes(session)) {
    return [{ label: t("restore.again"), icon: RotateCw, run: () => startAgain(session) }, ...always, offer, close];
  }
  return [
    { label: t("session.open_terminal"), icon: SquareTerminal, run: () => openTerminal(session) },
    { label: t("session.rename"), icon: Pencil, run: () => startRename(session) },
    {
      label: t("session.recolor"),
      icon: Palette,
      run: () => openUnderButton(t("session.recolor"), colorChoices(session)),
    },
    ...always,
    offer,
    { label: t("quit.menu"), icon: Power, danger: true, disabled: !session.pane, run: () => confirmQuit(session) },
  ];
}

export const openSessionMenu = (session: Session): void => openUnderButton(t("session.menu"), sessionActions(session));
