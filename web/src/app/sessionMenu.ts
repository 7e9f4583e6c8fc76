import {
  Ban,
  Copy,
  CornerUpRight,
  Flag,
  History,
  Palette,
  Pencil,
  Power,
  RotateCw,
  SquareTerminal,
  X,
} from "lucide-preact";
import type { Session } from "@/api.gen";
import { copyText, t } from "@/base";
import { closeTab, moveAllNotes } from "@/notes/actions";
import { canArrange, notesOf } from "@/notes/state";
import { poolItem } from "@/plans/pools/poolMenu";
import { finishOf } from "@/projects/finish/FinishDialog";
import { confirmQuit } from "@/projects/launch/QuitDialog";
import { toggleDisabled } from "@/projects/launch/RestoreOffer";
import { startAgain } from "@/projects/launch/StartAgain";
import { colorChoices, tabChoices } from "@/sessions/menuItems";
import { openTerminal } from "@/sessions/navigation";
import { startRename } from "@/sessions/SessionName";
import { takesNotes } from "@/sessions/state";
import { type MenuItem, menuItem, openMenu } from "@/ui";

export const SESSION_MENU = "session-menu";

function openUnderButton(label: string, items: MenuItem[]): void {
  openMenu({ anchor: document.getElementById(SESSION_MENU) ?? document.body, label, groups: [items] });
}

/** What can be done with the session whose page is open. */
export function sessionActions(session: Session): MenuItem[] {
  const { id, disabled } = session;
  const others = tabChoices((tab) => moveAllNotes(id, tab)).filter(({ tab }) => tab !== id);
  const chooseTab = () => openUnderButton(t("session.notes_to"), others);
  const always = [
    menuItem("session.copy_folder", Copy, "", () => copyText(session.cwd)),
    menuItem("session.notes_to", CornerUpRight, "", chooseTab, !notesOf(id).some(canArrange)),
  ];
  const close = menuItem("closed.close", X, "", () => closeTab(id));
  if (session.report !== null) return [...always, close];

  const finish = finishOf(session);
  if (finish) always.unshift(menuItem("finish.command", Flag, "", finish));
  const toggle = () => toggleDisabled(session);
  always.push(
    disabled ? menuItem("restore.enable", History, "", toggle) : menuItem("restore.disable", Ban, "", toggle),
  );
  if (!takesNotes(session))
    return [menuItem("restore.again", RotateCw, "", () => startAgain(session)), ...always, close];
  return [
    menuItem("session.open_terminal", SquareTerminal, "", () => openTerminal(session)),
    menuItem("session.rename", Pencil, "", () => startRename(session)),
    menuItem("session.recolor", Palette, "", () => openUnderButton(t("session.recolor"), colorChoices(session))),
    poolItem(session),
    ...always,
    { ...menuItem("quit.menu", Power, "", () => confirmQuit(session), !session.pane), danger: true },
  ];
}

export const openSessionMenu = (session: Session): void => openUnderButton(t("session.menu"), sessionActions(session));
