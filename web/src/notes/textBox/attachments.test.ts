import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { imagesIn, takenFrom, withoutImages } from "./attachments";

test("only an image's path that stands alone on its line is a picture", () => {
  const text = "Look\n'/my shots/a.png'\n/bin/open b.png\n/c.JPG";
  deepEqual(imagesIn(text), ["/my shots/a.png", "/c.JPG"]);
  equal(withoutImages(text, imagesIn(text)), "Look\n/bin/open b.png");
});

test("a remote's text names no picture on this machine", () => {
  equal(takenFrom("box", "Look\n'/my shots/a.png'"), "Look\nbox:/my shots/a.png");
  equal(takenFrom(null, "/a.png"), "/a.png");
});
