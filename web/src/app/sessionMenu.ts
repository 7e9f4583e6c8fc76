import { Ban, Copy, CornerUpRight, History, Palette, Pencil, Power, RotateCw, SquareTerminal, X } from "lucide-preact";
import type { Session } from "@/api.gen";
import { copyText, t } from "@/base";
import { closeTab, moveAllNotes } from "@/notes/actions";
import { isWaiting, notesOf } from "@/notes/state";
import { confirmQuit } from "@/projects/launch/QuitDialog";
import { toggleDisabled } from "@/projects/launch/RestoreOffer";
import { startAgain } from "@/projects/launch/StartAgain";
import { colorChoices, tabChoices } from "@/sessions/menuItems";
import { openTerminal } from "@/sessions/navigation";
import { startRename } from "@/sessions/SessionName";
import { takesNotes } from "@/sessions/state";
import { type MenuItem, openMenu } from "@/ui";

export const SESSION_MENU = "session-menu";

function openUnderButton(label: string, items: MenuItem[]): void {
  openMenu({ anchor: document.getElementById(SESSION_MENU) ?? document.body, label, groups: [items] });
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
