import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { followersOf, ranges, stepsOf } from "./order";

const ORDER = [[], [4], [1, 2], [], [1]];

test("an item stands one step after the last that it waits for, also if that is further down", () => {
  deepEqual(stepsOf(ORDER), [[1, 4], [2, 5], [3]]);
});

test("an item's followers include those that wait for it through another", () => {
  deepEqual([...followersOf(ORDER, 4)], [4, 2, 3]);
});

test("three or more numbers in a row become a range", () => {
  equal(ranges([10, 1, 2, 8, 9, 5]), "1, 2, 5, 8–10");
});
