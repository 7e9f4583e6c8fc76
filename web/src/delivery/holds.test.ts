import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import type { Note } from "@/api.gen";
import { nextNote, offerFor } from "./holds";

test("the next note is the first that was sent, else the first that waits on no condition", () => {
  const notes = [{ status: "armed", waits_for: "after" }, { status: "queued" }, { status: "armed" }] as Note[];
  equal(nextNote(notes), notes[2]);
  equal(nextNote(notes.slice(0, 2)), notes[1]);
});

test("Send names what comes before the note", () => {
  const notes: Partial<Note>[] = [{}, { hold: "busy" }, { check: "make" }, { hold: "parked", fresh: true }];
  deepEqual(
    notes.map((note) => offerFor(note as Note).send),
    ["send.now", "send.after_turn", "send.after_check", "send.clear_first"],
  );
});

test("a hold with no words of its own offers what overrides it, or nothing", () => {
  const offered = (hold: Note["hold"]) => offerFor({ hold } as Note).override?.with;
  deepEqual([offered("limit"), offered("no_folder"), offered("draft")], [{}, { force: true }, undefined]);
});
