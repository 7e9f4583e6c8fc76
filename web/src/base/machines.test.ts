import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { bare, machineOf, onMachine } from "./machines";
import { folderName, shortPath } from "./paths";
import { route } from "./request";

test("only a machine's name before a colon names a machine", () => {
  const names = ["box:/srv", "box:~/x", "/srv/a:b", "plan:1", "pool:/srv", "Box:/srv", "abc"];
  deepEqual(names.map(machineOf), ["box", "box", null, null, null, null, null]);
  deepEqual(["box:/a:b", "/a:b"].map(bare), ["/a:b", "/a:b"]);
});

test("a remote cannot name what is on another machine", () => {
  deepEqual(
    ["/srv", "box:/srv", "other:/srv"].map((path) => onMachine("box", path)),
    ["box:/srv", "box:/srv", "box:other:/srv"],
  );
});

test("a shortened folder keeps its machine", () => {
  deepEqual(
    [shortPath("box:/home/me/dev/api"), folderName("box:/home/me/dev/api"), folderName("box:/")],
    ["box:…/dev/api", "box:api", "box:/"],
  );
});

test("no id leads to another route", () => {
  for (const id of ["..", ".", "", "a/delete", "../quit", "a?x=1", "a#", "%2e%2e", "a\\b"]) {
    const { pathname, search, hash } = new URL(route`http://thenq/notes/${id}/send`);
    const [, first, own, ...rest] = decodeURIComponent(pathname).split("/");
    deepEqual([first, Boolean(own), rest, search + hash], ["notes", true, ["send"], ""], id);
  }
  equal(route`sessions/${"box:a1"}/seen`, "sessions/box:a1/seen");
});
