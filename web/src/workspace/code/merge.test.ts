import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { ChangeSet, Text } from "@codemirror/state";
import { changesBetween, merged } from "./merge";

test("edits to different lines merge, and a clash needs a side", () => {
  equal(merged("A\nb\nc", "a\nb\nc", "a\nb\nC"), "A\nb\nC");
  const results = ([undefined, "mine", "theirs", "both"] as const).map((side) => merged("x", "a", "y", side));
  deepEqual(results, [null, "x", "y", "<<<<<<< mine\nx\n=======\ny\n>>>>>>> on disk"]);
});

test("the changes between two texts turn one into the other", () => {
  const texts = ["", "\n", "a", "a\n", "a\nb\nc", "b\n\nb\na\n"];
  for (const before of texts) {
    for (const after of texts) {
      const changes = ChangeSet.of(changesBetween(before, after), before.length);
      equal(changes.apply(Text.of(before.split("\n"))).toString(), after);
    }
  }
});
