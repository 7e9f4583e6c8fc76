// The `shortcuts` setting, as in `tab_next = "alt+j ctrl+]"`. core/setup/shortcuts.py has the same rules.
import { APPLE, PLACES, printKeys } from "./keys";
import { settings } from "./state";

const NAMES: Record<string, string> = {
  ctrl: "$mod",
  alt: "Alt",
  shift: "Shift",
  tab: "Tab",
  space: "Space",
  pageup: "PageUp",
  pagedown: "PageDown",
  enter: "Enter",
  arrowup: "ArrowUp",
  arrowdown: "ArrowDown",
};
const FUNCTION_KEY = /^f([1-9]|1[0-2])$/;
const OTHER_KEY = /^([!-*,-~]|tab|space|enter|pageup|pagedown|arrowup|arrowdown)$/;
const RESERVED = /^(ctrl\+([acenqrtvwxyz]|enter)|ctrl\+shift\+[vz]|alt\+(d|m|s|tab|f4|arrowup|arrowdown)|shift\+f10)$/;

/** A dot would nest a TOML table. */
export const settingName = (command: string): string => command.replace(".", "_");

/** In the notation of tinykeys. */
export function toBinding(keys: string): string {
  const parts = keys.toLowerCase().split("+");
  const key = parts.pop() ?? "";
  const modifiers = ["ctrl", "alt", "shift"].filter((name) => parts.includes(name)).map((name) => NAMES[name]);
  // By the key's place, since Shift changes a digit and Option a letter.
  const place = /^\d$/.test(key) ? "Digit" : parts.includes("alt") && /^[a-z]$/.test(key) ? "Key" : "";
  const shifted = parts.includes("shift") ? Object.keys(PLACES).find((code) => PLACES[code] === key) : undefined;
  return [...modifiers, NAMES[key] ?? shifted ?? place + key.toUpperCase()].join("+");
}

const chosen = () => (settings.value.shortcuts ?? {}) as Record<string, string>;
const bindingsIn = (value: string) => value.split(" ").filter(Boolean).map(toBinding);

export const isRebound = (command: string): boolean => settingName(command) in chosen();

/** Keys that the user gave to one command are taken from any other. */
export function withChosenKeys<T extends { id: string; keys: string[] }>(commands: T[]): T[] {
  const taken = Object.values(chosen()).flatMap(bindingsIn).map(printKeys);
  return commands.map((command) => {
    const own = chosen()[settingName(command.id)];
    const keys = own === undefined ? command.keys.filter((each) => !taken.includes(printKeys(each))) : bindingsIn(own);
    return { ...command, keys };
  });
}

/** A press as the setting writes it, and why it cannot be a shortcut, if so. */
export function readPress(event: KeyboardEvent): { keys: string; fault?: "reserved" | "unusable" } {
  const place = event.code.match(event.altKey ? /^(?:Digit|Key)(.)$/ : /^Digit(.)$/)?.[1];
  const shifted = event.shiftKey ? PLACES[event.code] : undefined;
  const key = (place ?? shifted ?? (event.key === " " ? "space" : event.key)).toLowerCase();
  const [command, foreign] = APPLE ? [event.metaKey, event.ctrlKey] : [event.ctrlKey, event.metaKey];
  const keys = [command && "ctrl", event.altKey && "alt", event.shiftKey && "shift", key].filter(Boolean).join("+");
  const usable = !foreign && (FUNCTION_KEY.test(key) || ((command || event.altKey) && OTHER_KEY.test(key)));
  return { keys, fault: !usable ? "unusable" : RESERVED.test(keys) ? "reserved" : undefined };
}
