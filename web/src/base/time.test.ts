import { deepEqual, equal, match } from "node:assert/strict";
import { test } from "node:test";
import { elapsed, moment, stopwatch } from "./time";

test("a time ago is given in its largest whole unit", () => {
  const ago = (minutes: number) => elapsed(new Date(Date.now() - minutes * 60_000).toISOString());
  deepEqual([-5, 0.5, 59.5, 61, 1439, 3000].map(ago), ["<1m", "<1m", "59m", "1h", "23h", "2d"]);
});

test("a duration is given in its two largest units", () => {
  const spans = [-1, 247, 3600, 90_061].map((seconds) => stopwatch(seconds * 1000));
  deepEqual(spans, ["0s", "4m 7s", "1h 0m", "1d 1h"]);
  equal(stopwatch(3_600_000, { short: true }), "1h");
});

test("a moment on another day has its date, in the desktop's format", () => {
  match(moment("2020-03-04T15:06:00Z"), /^4 Mar.* 15:06$/);
});
