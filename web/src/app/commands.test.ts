import { deepEqual } from "node:assert/strict";
import { test } from "node:test";
import { commands, printKeys } from "@/base";
import { registerAllCommands } from "./commands";

registerAllCommands();

test("no two commands share an id, or keys in the same place", () => {
  const claims = commands().flatMap(({ id, keys, inPanes }) => [
    id,
    ...keys.map((key) => `${inPanes} ${printKeys(key)}`),
  ]);
  deepEqual(
    claims.filter((claim, index) => claims.indexOf(claim) !== index),
    [],
  );
});

test("the commands of all subjects are listed in one order", () => {
  const listed = commands().filter(({ unlisted, inPanes }) => !unlisted && !inPanes);
@@@  deepEqual(
    listed.map(({ id }) => id),
    order.split(/\s+/),
  );
});
