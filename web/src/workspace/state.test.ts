import { deepEqual } from "node:assert/strict";
import { test } from "node:test";
import { layoutOf, setPaneCount, shownPanes, showView } from "./state";

const views = (session: string) => shownPanes(layoutOf(session)).map(({ view }) => view);

test("the pane in use stays when there are fewer", () => {
  setPaneCount("fewer", 1);
  deepEqual(views("fewer"), ["queue"]);
});

test("a view that is shown already trades places, but code can be shown twice", () => {
  showView("twice", 0, "queue");
  deepEqual(views("twice"), ["queue", "agent"]);
  for (const index of [0, 1]) showView("twice", index, "code");
  deepEqual(views("twice"), ["code", "code"]);
});
