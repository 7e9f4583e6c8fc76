import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { catalog, plural, t } from "./catalog";

test("a language without plurals still has its own words for one", () => {
  catalog.value = { ...catalog.value, "language.code": "ja" };
  deepEqual(
    [1, 2].map((count) => plural("restore.all", count)),
    ["Restore", "Restore all"],
  );
});

test("a value is not searched for placeholders", () => {
  equal(t("diff.renamed", { path: "{path} $&" }), "was {path} $&");
});
