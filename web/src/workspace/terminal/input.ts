// Keys and the clipboard. base/reach.ts says which keys of commands a terminal keeps.
import type { Terminal } from "@xterm/xterm";
import { attempt, isChord, showToast, t } from "@/base";
import { stepFontSize } from "./surface";

const MAX_PASTE_CHARACTERS = 1_000_000;
const FONT_STEPS: Record<string, number> = { Equal: 1, NumpadAdd: 1, Minus: -1, NumpadSubtract: -1, Digit0: 0 };

export function copySelection(terminal: Terminal): void {
  if (terminal.hasSelection()) attempt(navigator.clipboard.writeText(terminal.getSelection()));
}

/** Without control characters: an Esc in the text could end the paste early, and have the rest run as keys. */
export function paste(terminal: Terminal, text: string): void {
  if (text.length > MAX_PASTE_CHARACTERS) showToast({ text: t("terminal.paste_too_long") });
  else if (text) terminal.paste(text.replace(/[^\P{Cc}\t\r\n]/gu, ""));
}

export function pasteClipboard(terminal: Terminal): void {
  attempt(navigator.clipboard.readText().then((text) => paste(terminal, text)));
}

export function onPaste(terminal: Terminal, event: ClipboardEvent): void {
  event.preventDefault();
  event.stopPropagation();
  const text = event.clipboardData?.getData("text/plain");
  // WebKitGTK's event is empty for the text of some programs.
  if (text) paste(terminal, text);
  else pasteClipboard(terminal);
}

/** What the view itself does for a key, if anything. Pasting is left to the browser, which needs no permission. */
export function ownAction(event: KeyboardEvent, shown: Terminal, scrollPages: (pages: number) => void) {
  if (event.altKey) return undefined;
  if (isChord(event)) {
    const step = FONT_STEPS[event.code];
    if (step !== undefined) return () => stepFontSize(step);
    return event.key.toLowerCase() === "c" ? () => copySelection(shown) : undefined;
  }
  const pages = event.shiftKey ? { PageUp: -1, PageDown: 1 }[event.key] : undefined;
  return pages ? () => scrollPages(pages) : undefined;
}

/** tmux waits only briefly for a terminal's answers, and types a late one into the pane. So none is given. */
export function ignoreQueries({ parser }: Terminal): void {
  const queries = [
    { final: "c" },
    { prefix: ">", final: "c" },
    { prefix: ">", final: "q" },
    { prefix: "?", final: "n" },
    { prefix: "?", intermediates: "$", final: "p" },
  ];
  for (const query of queries) parser.registerCsiHandler(query, () => true);
  for (const color of [4, 10, 11, 12]) parser.registerOscHandler(color, (data) => data.endsWith("?"));
}

const decoded = async (base64: string) => new TextDecoder().decode(bytesOf(atob(base64)));

/** A program that has the mouse copies by OSC 52. It may write while the user is in its terminal, and never read. */
export function allowCopying(terminal: Terminal, copy: (text: string) => unknown): void {
  terminal.parser.registerOscHandler(52, (data) => {
    const encoded = data.slice(data.indexOf(";") + 1);
    const inUse = document.hasFocus() && document.activeElement === terminal.textarea;
    if (inUse && encoded.length > 1) attempt(decoded(encoded).then(copy));
    return true;
  });
}

export const bytesOf = (binary: string): Uint8Array => Uint8Array.from(binary, (each) => each.charCodeAt(0));
