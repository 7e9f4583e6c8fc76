// The keys of a review. What changes anything takes Alt, so that words typed in the wrong place do no harm.

import { useLayoutEffect, useRef } from "preact/hooks";
import { isPress, isWithin, printKeys } from "@/base";
import { dialogIsOpen } from "@/ui";

const BINDINGS = {
  keep: "Alt+KeyK",
  undo: "Alt+KeyU",
  commit: "Alt+KeyC",
  tell: "Alt+KeyT",
  send: "$mod+Enter",
  comment: "c",
  next: "n",
  previous: "p",
  next_file: "j",
  previous_file: "k",
  file: "f",
  back: "Escape",
};

type Name = keyof typeof BINDINGS;
type Actions = Partial<Record<Name, (() => unknown) | false | undefined>>;

const MAY_REPEAT = ["next_file", "previous_file"];

export const keyOf = (name: Name): string => printKeys(BINDINGS[name]);

function matches(event: KeyboardEvent, binding: string): boolean {
  if (binding.length > 1) return isPress(event, binding);
  // A keyboard without Latin letters goes by the key's place.
  return isPress(event, /^[ -~]$/.test(event.key) ? binding : `Key${binding.toUpperCase()}`);
}

/** They work wherever the focus is, except in a field, a menu or a dialog. */
export function useKeys(actions: Actions): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.isComposing || dialogIsOpen() || isWithin(event, "textarea, input, select, [role=menu]")) return;
      const name = (Object.keys(latest.current) as Name[]).find((each) => matches(event, BINDINGS[each]));
      if (!name) return;
      event.preventDefault();
      event.stopPropagation();
      const action = latest.current[name];
      if (action && (!event.repeat || MAY_REPEAT.includes(name))) action();
    }
    addEventListener("keydown", onKeyDown, { capture: true });
    return () => removeEventListener("keydown", onKeyDown, { capture: true });
  }, []);
}
