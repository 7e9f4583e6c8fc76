import { Bot, SquareKanban } from "lucide-preact";
import type { Note } from "@/api.gen";
import { t } from "@/base";
import { sessionOf } from "@/sessions/state";

/** Items of a `.facts` line, for a note that the user did not write into this queue. */
export function Origin({ note: { author, plan } }: { note: Note }) {
  const agent = sessionOf(author ?? "")?.label;
  return (
    <>
      {plan && (
        <span class="fact">
          <SquareKanban />
          {t("plans.item")}
        </span>
      )}
      {author && (
        <span class="fact">
          <Bot />
          <bdi class="ellipsis">{agent ? t("plans.added_by", { agent }) : t("plans.added_by_agent")}</bdi>
        </span>
      )}
    </>
  );
}
