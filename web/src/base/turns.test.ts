import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { inTurn } from "./turns";

test("silent machines take four connections at most, and leave one for a machine that answers", async () => {
  const begun: string[] = [];
  const hang = (machine: string) => inTurn(machine, () => new Promise(() => begun.push(machine)));
  for (const machine of "aaaabb") hang(machine);
  equal(await inTurn("quick", async () => "answer"), "answer");
  for (const machine of "cde") hang(machine);
  equal(await inTurn(null, async () => "answer"), "answer");
  deepEqual(begun, [..."aabc"]);
});
