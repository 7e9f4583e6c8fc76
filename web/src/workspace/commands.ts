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
import { ALT_CHORD, CHORD, type Command, command, type Key, SHIFTED_CHORD } from "@/base";
import { shownSession } from "@/sessions/selection";
import { actionsIn, goToWait, refocus, senderIn, stepPane, toggleWorkspace } from "./actions";
import { openInPane } from "./openInPane";
import { inWorkspace, layoutOf, setPaneCount } from "./state";

type Name<K = Key> = K extends `workspace.command.${infer Stem}` ? Stem : never;

const LINES = 3;

const row = (name: Name, icon: LucideIcon, key: string, run: Command["run"] | false | undefined) =>
  command(`workspace.${name}`, `workspace.command.${name}`, icon, [key], run);

/** The keys are jc's. */
function paneCommands(): Command[] {
  const id = inWorkspace.value ?? "";
  const here = id ? actionsIn(id) : undefined;
  const split = !!id && layoutOf(id).shares.length > 1;
  const scroll = (amount: number, unit: "line" | "page") => split && (() => actionsIn(id, 1)?.scrollBy(amount, unit));
  const count = (panes: number) => () => {
    setPaneCount(id, panes);
    refocus();
  };
  const all = [
    row("one", Square, `${CHORD}+Digit1`, count(1)),
    row("two", Columns2, `${CHORD}+Digit2`, count(2)),
    row("three", Columns3, `${CHORD}+Digit3`, count(3)),
    row("previous", ArrowLeft, `${CHORD}+BracketLeft`, split && (() => stepPane(id, -1))),
    row("next", ArrowRight, `${CHORD}+BracketRight`, split && (() => stepPane(id, 1))),
    row("open", FolderOpen, `${CHORD}+o`, () => openInPane(id)),
    row("outline", ListTree, `${SHIFTED_CHORD}+o`, here?.outline),
    row("lines", Search, `${CHORD}+f`, here?.searchLines),
    row("save", Save, `${CHORD}+s`, here?.save),
    row("reload", RotateCw, `${CHORD}+r`, here?.reload),
    row("send", SendHorizontal, `${CHORD}+Enter`, !!id && senderIn(id)),
    row("up", ChevronUp, `${ALT_CHORD}+ArrowUp`, scroll(-LINES, "line")),
    row("down", ChevronDown, `${ALT_CHORD}+ArrowDown`, scroll(LINES, "line")),
    row("page_up", ChevronsUp, `${ALT_CHORD}+PageUp`, scroll(-1, "page")),
    row("page_down", ChevronsDown, `${ALT_CHORD}+PageDown`, scroll(1, "page")),
  ];
  return all.map((each) => ({ ...each, inPanes: true, disabled: each.disabled || !id }));
}

export function workspaceCommands(): Command[] {
  const session = shownSession.value;
  const id = session?.report === null && session.id;
  return [
    row("toggle", PanelsTopLeft, `${CHORD}+Backslash`, !!id && (() => toggleWorkspace(id))),
    row("wait", ArrowDownToLine, `${CHORD}+Period`, !!id && (() => goToWait(id))),
    ...paneCommands(),
  ];
}
