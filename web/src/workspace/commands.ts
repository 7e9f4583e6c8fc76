// The workspace's rows of the table of commands. The keys are jc's.
import {
  ArrowDownToLine,
  ArrowLeft,
  ArrowRight,
  ChevronDown,
  ChevronsDown,
  ChevronsUp,
  ChevronUp,
  Columns2,
  Columns3,
  FolderOpen,
  ListTree,
  type LucideIcon,
  PanelsTopLeft,
  RotateCw,
  Save,
  Search,
  SendHorizontal,
  Square,
} from "lucide-preact";
import type { Command } from "@/app/commands";
import { shownSession } from "@/attention/state";
import { type Key, t } from "@/base/catalog";
import { ALT_CHORD, CHORD, SHIFTED_CHORD } from "@/base/keys";
import { actionsIn, goToWait, openInPane, refocus, senderIn, stepPane, toggleWorkspace } from "./actions";
import { inWorkspace, layoutOf, setPaneCount } from "./state";

type Name<K = Key> = K extends `workspace.command.${infer Stem}` ? Stem : never;

const LINES = 3;

/** It is disabled when there is nothing to run. */
function command(name: Name, icon: LucideIcon, key: string, run: (() => unknown) | false | undefined): Command {
  const label = t(`workspace.command.${name}`);
  return { id: `workspace.${name}`, label, icon, keys: [key], run: run || (() => {}), disabled: !run };
}

/** These work on the note page too. */
export function waysIn(): Command[] {
  const id = shownSession.value?.report === null ? shownSession.value.id : undefined;
  return [
    command("toggle", PanelsTopLeft, `${CHORD}+Backslash`, !!id && (() => toggleWorkspace(id))),
    command("wait", ArrowDownToLine, `${CHORD}+Period`, !!id && (() => goToWait(id))),
  ];
}

export function paneCommands(): Command[] {
  const id = inWorkspace.value ?? "";
  const here = id ? actionsIn(id) : undefined;
  const split = !!id && layoutOf(id).shares.length > 1;
  const scroll = (amount: number, unit: "line" | "page") => split && (() => actionsIn(id, 1)?.scrollBy(amount, unit));
  const count = (panes: number) => () => {
    setPaneCount(id, panes);
    refocus();
  };
  const all = [
    command("one", Square, `${CHORD}+Digit1`, count(1)),
    command("two", Columns2, `${CHORD}+Digit2`, count(2)),
    command("three", Columns3, `${CHORD}+Digit3`, count(3)),
    command("previous", ArrowLeft, `${CHORD}+BracketLeft`, split && (() => stepPane(id, -1))),
    command("next", ArrowRight, `${CHORD}+BracketRight`, split && (() => stepPane(id, 1))),
    command("open", FolderOpen, `${CHORD}+o`, () => openInPane(id)),
    command("outline", ListTree, `${SHIFTED_CHORD}+o`, here?.outline),
    command("lines", Search, `${CHORD}+f`, here?.searchLines),
    command("save", Save, `${CHORD}+s`, here?.save),
    command("reload", RotateCw, `${CHORD}+r`, here?.reload),
    command("send", SendHorizontal, `${CHORD}+Enter`, !!id && senderIn(id)),
    command("up", ChevronUp, `${ALT_CHORD}+ArrowUp`, scroll(-LINES, "line")),
    command("down", ChevronDown, `${ALT_CHORD}+ArrowDown`, scroll(LINES, "line")),
    command("page_up", ChevronsUp, `${ALT_CHORD}+PageUp`, scroll(-1, "page")),
    command("page_down", ChevronsDown, `${ALT_CHORD}+PageDown`, scroll(1, "page")),
  ];
  return all.map((each) => ({ ...each, inPanes: true, disabled: each.disabled || !id }));
}
