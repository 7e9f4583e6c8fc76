import { focusPage, t } from "@/base";
import type { Row } from "../diff/diffRows";
import { CommentBox, type Commenting } from "./CommentBox";
import { rowIndexOf } from "./commentRows";
import { placeOf } from "./comments";

/** Those whose lines a later attempt has changed, or whose diff is gone. They are still sent. */
export function StrayComments({ rows, ...commenting }: Commenting & { rows: Row[] }) {
  const strays = commenting.comments.all.value.filter((comment) => rowIndexOf(rows, comment) < 0);
  if (strays.length === 0) return null;
  return (
    <div class="stray-comments">
      <p class="hint">{t("comments.stray")}</p>
      {strays.map(placeOf).map((place) => (
        <div key={place}>
          <pre class="prose">{place}</pre>
          <CommentBox {...commenting} place={place} leave={focusPage} />
        </div>
      ))}
    </div>
  );
}
