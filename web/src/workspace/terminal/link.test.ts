import { deepEqual } from "node:assert/strict";
import { test } from "node:test";
import { read } from "./link";

test("whatever a remote says of its terminal can be drawn", () => {
  const smallest = { columns: 1, rows: 1 };
  deepEqual(read('{"type": "screen", "columns": 1e9, "rows": "x"}'), {
    columns: 2000,
    rows: 1,
    smallest,
    shared: false,
    full_screen: false,
  });
  deepEqual(read('{"reason": "constructor", "cause": {}}'), { reason: "failed", cause: "" });
  deepEqual([read("null"), read("{")], [{ reason: "failed" }, { reason: "failed" }]);
});
