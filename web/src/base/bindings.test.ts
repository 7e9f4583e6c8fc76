import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { readPress, toBinding } from "./bindings";
import { printKeys } from "./keys";

const press = (key: string, code: string, held: object) => readPress({ key, code, ...held } as KeyboardEvent);

test("a key that Shift or Alt changes is bound by its place", () => {
  deepEqual(["Shift+Ctrl+]", "alt+j", "ctrl+1"].map(toBinding), ["$mod+Shift+BracketRight", "Alt+KeyJ", "$mod+Digit1"]);
  equal(printKeys("$mod+Shift+BracketRight"), "Ctrl+Shift+]");
  deepEqual(press("}", "BracketRight", { ctrlKey: true, shiftKey: true }), { keys: "ctrl+shift+]", fault: undefined });
});

test("a bare letter and the keys for editing cannot be shortcuts", () => {
  equal(press("j", "KeyJ", {}).fault, "unusable");
  equal(press("v", "KeyV", { ctrlKey: true }).fault, "reserved");
  equal(press("F2", "F2", {}).fault, undefined);
});
