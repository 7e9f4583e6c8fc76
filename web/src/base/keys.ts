import { matchKeyBindingPress, parseKeybinding } from "tinykeys";

export const APPLE = /Mac|iPhone|iPad/.test(navigator.platform);

/** Key names as the keyboard prints them. */
export const KEYS = APPLE
  ? { enter: "↵", send: "⌘↵", newLine: "⇧↵", up: "⌥↑", down: "⌥↓", remove: "⌫", undo: "⌘Z", escape: "esc" }
  : {
      enter: "Enter",
      send: "Ctrl+Enter",
      newLine: "Shift+Enter",
      up: "Alt+↑",
      down: "Alt+↓",
      remove: "Del",
      undo: "Ctrl+Z",
      escape: "Esc",
    };

export const withCommandKey = (event: KeyboardEvent): boolean => event.ctrlKey || event.metaKey;

/** Cmd on a Mac, and Ctrl+Shift elsewhere: what a terminal has no use for. */
export const CHORD = APPLE ? "$mod" : "$mod+Shift";
export const SHIFTED_CHORD = APPLE ? "$mod+Shift" : "$mod+Alt+Shift";
export const ALT_CHORD = APPLE ? "$mod+Alt" : "$mod+Alt+Shift";

export const isChord = (event: KeyboardEvent): boolean =>
  (APPLE ? event.metaKey : event.ctrlKey && event.shiftKey) || (event.ctrlKey && event.key === "Tab");

/** Keys by their place, for the characters that Shift changes. */
export const PLACES: Record<string, string> = {
  BracketLeft: "[",
  BracketRight: "]",
  Backslash: "\\",
  Backquote: "`",
  Period: ".",
  Slash: "/",
};

export const CONDITIONS_KEY = "$mod+e";

export function isPress(event: KeyboardEvent, binding: string): boolean {
  return parseKeybinding(binding).some((press) => matchKeyBindingPress(event, press));
}

/** Where an arrow, Home or End key leads in a list that wraps around. */
export function stepThrough<T>(items: T[], current: T, key: string): T | undefined {
  const index = items.indexOf(current);
  if (key === "ArrowDown" || key === "ArrowRight") return items[(index + 1) % items.length];
  if (key === "ArrowUp" || key === "ArrowLeft") return items.at(Math.max(index, 0) - 1);
  if (key === "Home") return items[0];
  if (key === "End") return items.at(-1);
  return undefined;
}

const ARROWS: Record<string, string> = { ArrowUp: "↑", ArrowDown: "↓" };
const PRINTED: Record<string, string> = APPLE
  ? { $mod: "⌘", Control: "⌃", Alt: "⌥", Shift: "⇧", Tab: "⇥", PageUp: "⇞", PageDown: "⇟" }
  : { $mod: "Ctrl", Control: "Ctrl", PageUp: "PgUp", PageDown: "PgDn" };

/** "$mod+Digit1" as "Ctrl+1" or "⌘1". */
export function printKeys(binding: string): string {
  const names = binding
    .split("+")
    .map((name) => PRINTED[name] ?? PLACES[name] ?? ARROWS[name] ?? name.replace(/^(Digit|Key)/, ""));
  return names.map((name) => (name.length === 1 ? name.toUpperCase() : name)).join(APPLE ? "" : "+");
}

export const isWithin = ({ target }: Event, selector: string): boolean =>
  target instanceof Element && !!target.closest(selector);

/** "Alt+", as this keyboard prints it. */
export const ALT = KEYS.up.replace("↑", "");

/** A terminal keeps Ctrl with a letter, so there it takes Shift as well. */
export const alsoInTerminal = (key: string): string[] => (APPLE ? [] : [`${CHORD}+${key}`]);
