import { deepEqual } from "node:assert/strict";
import { test } from "node:test";
import type { Note } from "@/api.gen";
import { attachmentsOf } from "./parts";
import { merged } from "./results/merged";
import { canGoTo } from "./state";

const note = (fields: Partial<Note>) =>
  ({ status: "queued", attempts: [], machine: null, session: null, pool: null, ...fields }) as Note;

test("a remote's note stays on its machine, and one that has gone out here stays here", () => {
  const targets = (each: Note) => ["ideabox", "here", "box:a", "other:a"].filter((tab) => canGoTo(each, tab));
  deepEqual(targets(note({})), ["ideabox", "here", "box:a", "other:a"]);
  deepEqual(targets(note({ machine: "box" })), ["ideabox", "box:a"]);
  deepEqual(targets(note({ status: "cut_short" })), ["ideabox", "here"]);
});

test("no path of a remote is looked for here", () => {
  const own = "/data/thenq/images/20270104-150000-a1b2c3.png";
  const images = (fields: Partial<Note>) => attachmentsOf(note({ text: `${own}\n/srv/a.png`, ...fields })).images;
  deepEqual(images({}), [own, "/srv/a.png"]);
  deepEqual(images({ session: "box:a" }), [own, "box:/srv/a.png"]);
  deepEqual(images({ session: "box:a", machine: "box" }), [`box:${own}`, "box:/srv/a.png"]);
});

test("the lists of machines are merged by time, and each keeps its order", () => {
  const at = (id: string, hour: number) => note({ id, created_at: `2027-01-04T0${hour}:00:00Z` });
  const odd = note({ id: "odd", created_at: "soon" });
  const ids = merged([[at("a", 5), at("b", 1), at("c", 2)], [], [at("x", 7), at("y", 3), odd]]).map(({ id }) => id);
  deepEqual(ids, ["x", "a", "y", "b", "c", "odd"]);
});
