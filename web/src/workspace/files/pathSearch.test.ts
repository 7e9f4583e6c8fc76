import { deepEqual } from "node:assert/strict";
import { test } from "node:test";
import { indexed } from "./pathIndex";
import { pathSearch } from "./pathSearch";

const filler = Array.from({ length: 500 }, (_, number) => `cart/${number}.ts`);
const index = await indexed([...filler, "docs/Résumé.md", "src/shop/cart.ts"]);
const search = pathSearch(index, ["cart/42.ts"], 3);
const best = (typed: string) => search(typed)[0]?.target;

test("a match in the name beats many in the folder, and a favoured path is first before any typing", () => {
  deepEqual(["cart", "resume", ""].map(best), ["src/shop/cart.ts", "docs/Résumé.md", "cart/42.ts"]);
});

test("a path comes back when a typo is deleted", () => {
  deepEqual(["shop c", "shop c.c", "shop c"].map(best), ["src/shop/cart.ts", undefined, "src/shop/cart.ts"]);
});
