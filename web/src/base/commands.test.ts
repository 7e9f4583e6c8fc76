import { deepEqual } from "node:assert/strict";
import { test } from "node:test";
import { signal } from "@preact/signals";
import { Keyboard } from "lucide-preact";
import { command, commands, commandWith, keysOf, registerCommands } from "./commands";
import { settings } from "./state";

const make = (id: string, key: string, more = {}) => command(id, "help.title", Keyboard, [key], () => {}, more);

test("the named commands are listed first, and the rest as they were registered", () => {
  registerCommands([() => [make("a", "F1"), make("b", "F2")], () => [make("c", "F3"), make("d", "F4")]], ["d", "b"]);
  deepEqual(
    commands().map(({ id }) => id),
    ["d", "b", "a", "c"],
  );
});

test("a pane's command takes its keys only while the panes are shown", () => {
  const hidden = signal(true);
  registerCommands([() => [make("page", "F1"), make("pane", "F1", { inPanes: true, disabled: hidden.value })]]);
  const owner = () => [commandWith((keys) => keys === "F1")?.id, keysOf("page")];
  deepEqual(owner(), ["page", "F1"]);
  hidden.value = false;
  deepEqual(owner(), ["pane", ""]);
});

test("keys that the user chose for one command are taken from another", () => {
  registerCommands([() => [make("tab.next", "F1"), make("picker", "$mod+p")]]);
  settings.value = { shortcuts: { tab_next: "ctrl+p" } };
  deepEqual(["tab.next", "picker"].map(keysOf), ["Ctrl+P", ""]);
});
