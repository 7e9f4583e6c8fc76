import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { rowsOf } from "./diffRows";

test("each row is one line, and knows its number before and after", () => {
  const lines = ["@@ -7,2 +9,2 @@", " same", "-old", "+new\r"];
  const [title, , ...code] = rowsOf({ path: "b.py", old_path: "a.py", change: "renamed", lines, cited: "" });
  equal(title?.text, "b.py (was a.py)");
  const rows = code.map(({ kind, text, oldLine, line }) => `${kind} ${oldLine} ${line} ${text}`);
  deepEqual(rows, ["same 7 9  same", "removed 8 10 -old", "added 9 10 +new␤"]);
});
