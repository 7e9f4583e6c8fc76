import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import type { Machine, Note, Session } from "@/api.gen";
import { notesOf } from "@/notes/state";
import { selectedTab, selectTab } from "@/sessions/selection";
import { IDEABOX, sessionOf, tabs } from "@/sessions/state";
import { applyMessage, type Message } from "./messages";

const note = (id: string, session: string | null, text = id) => ({ id, session, text }) as Note;
const session = (id: string) => ({ id, project_path: "/shop" }) as Session;
const machines: Machine[] = [];
const texts = (tab: string) => notesOf(tab).map(({ text }) => text);

function start() {
  const notes = [note("a", "one"), note("idea", null), note("b", "one"), note("c", "one")];
  applyMessage({ type: "state", sessions: [session("one")], notes, machines } as Message);
}

test("the whole state sorts the notes into their tabs", () => {
  start();
  deepEqual(tabs.value.map(texts), [["idea"], ["a", "b", "c"]]);
});

test("the notes of a pool or a plan are not in the ideabox", () => {
  const notes = [note("idea", null), { ...note("a", null), pool: "/shop" }, { ...note("b", null), plan: "p" }];
  applyMessage({ type: "state", sessions: [] as Session[], notes, machines } as Message);
  deepEqual(texts(IDEABOX), ["idea"]);
});

test("a changed note keeps its place, and a new order drops the notes that it leaves out", () => {
  start();
  applyMessage({ type: "tab", session: session("one"), notes: [note("b", "one", "B")], order: null });
  deepEqual(texts("one"), ["a", "B", "c"]);
  applyMessage({ type: "tab", session: session("one"), notes: [note("d", "one")], order: ["d", "b"] });
  deepEqual(tabs.value.map(texts), [["idea"], ["d", "B"]]);
});

test("a new session is added, and when the selected one goes, no other takes its place", () => {
  start();
  applyMessage({ type: "tab", session: session("two"), notes: [], order: null });
  selectTab("two");
  deepEqual([tabs.value, selectedTab.value], [[IDEABOX, "one", "two"], "two"]);
  start();
  equal(selectedTab.value, IDEABOX);
});

function withBox(state: Machine["state"], notes: Note[] = []) {
  const far = {
    ...session("box:one"),
    machine: "box",
    label: "api",
    cwd: "other:/srv",
  };
  applyMessage({ type: "state", sessions: [far], notes, machines: [{ name: "box", state }] } as Message);
}

test("a remote's session has its machine in its name and its folder", () => {
  withBox("online");
  const { label, cwd } = sessionOf("box:one") ?? {};
  deepEqual([label, cwd], ["box:api", "box:other:/srv"]);
});

test("a kept note is held only while its machine is out of reach", () => {
  const holdWhile = (state: Machine["state"]) => {
    withBox(state, [{ ...note("a", "box:one"), hold: "offline" }]);
    return notesOf("box:one")[0]?.hold;
  };
  deepEqual([holdWhile("online"), holdWhile("offline")], [null, "offline"]);
});
