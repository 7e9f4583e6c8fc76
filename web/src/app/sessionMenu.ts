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
import { bare, copyText, isAway, machineOf, t } from "@/base";
import { closeTab, moveAllNotes } from "@/notes/actions";
import { canArrange, canGoTo, notesOf } from "@/notes/state";
import { poolItem } from "@/plans/pools/poolMenu";
import { finishOf } from "@/projects/finish/FinishDialog";
import { confirmQuit } from "@/projects/launch/QuitDialog";
import { toggleDisabled } from "@/projects/launch/RestoreOffer";
import { startAgain } from "@/projects/launch/StartAgain";
import { colorChoices, tabChoices } from "@/sessions/menuItems";
import { openTerminal } from "@/sessions/navigation";
import { startRename } from "@/sessions/SessionName";
import { IDEABOX, takesNotes } from "@/sessions/state";
import { type MenuItem, menuItem, openMenu } from "@/ui";

export const SESSION_MENU = "session-menu";

function openUnderButton(label: string, items: MenuItem[]): void {
  openMenu({ anchor: document.getElementById(SESSION_MENU) ?? document.body, label, groups: [items] });
}

const copyFolder = ({ machine, cwd }: Session) =>
  menuItem("session.copy_folder", Copy, "", () => copyText(machine ? bare(cwd) : cwd));

/** What can be done with the session whose page is open. */
export function sessionActions(session: Session): MenuItem[] {
  if (isAway(session.machine)) return [copyFolder(session)];
  const { id, disabled } = session;
  const waiting = notesOf(id).filter(canArrange);
  const others = tabChoices((tab) => moveAllNotes(id, tab)).filter(
    ({ tab }) =>
      tab !== id &&
      (tab === IDEABOX ||
        machineOf(tab) === session.machine ||
        (!session.machine && waiting.every((note) => canGoTo(note, tab)))),
  );
  const chooseTab = () => openUnderButton(t("session.notes_to"), others);
  const always = [
    copyFolder(session),
    menuItem("session.notes_to", CornerUpRight, "", chooseTab, waiting.length === 0),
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
