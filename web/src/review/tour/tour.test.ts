import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import type { Note } from "@/api.gen";
import { Tour } from "./tour";

const result = (id: string, minute: number) => ({ id, ended_at: `2030-01-01T10:0${minute}:00Z` }) as Note;
const ids = (notes: Note[]) => notes.map(({ id }) => id).join("");

test("the list is oldest first, keeps what was read, and only grows at its end", () => {
  const tour = new Tour();
  tour.add([result("c", 5), result("b", 3), result("a", 3)]);
  tour.add([result("e", 7), result("c", 5), result("d", 1)]);
  equal(ids(tour.notes.value), "abcde");
});

test("going on comes back to what was passed over, and then ends", () => {
  const tour = new Tour();
  tour.add([result("c", 3), result("b", 2), result("a", 1)]);
  tour.current.value = "b";
  const visited = [1, 2, 3].map(() => {
    tour.settle(tour.notes.value[tour.index] as Note);
    tour.goOn();
    return tour.current.value;
  });
  deepEqual(visited, ["c", "a", null]);
});

test("the result of a resend is open again, in its old place", () => {
  const tour = new Tour();
  tour.add([result("b", 2), result("a", 1)]);
  tour.settle(result("a", 1));
  equal(ids(tour.open), "b");
  tour.add([result("a", 4)]);
  equal(ids(tour.open), "ab");
});
