import { FileDiff, GitCompare } from "lucide-preact";
import { type Command, command, KEYS, showPage, t } from "@/base";
import { openReview } from "@/notes/results/reviewing";
import { type FixedKeys, lazy } from "@/ui";
import { keyOf } from "./keys";

const ReviewPage = lazy(async () => (await import("./ReviewPage")).ReviewPage);
const BranchPage = lazy(async () => (await import("./BranchPage")).BranchPage);

export const reviewCommands = (): Command[] => [
  command("page.review", "review.command", FileDiff, ["$mod+g"], () => openReview(), { page: ReviewPage }),
  command("page.branch", "diff.scope.branch", GitCompare, [], () => showPage("branch"), {
    page: BranchPage,
    unlisted: true,
  }),
];

export const reviewKeys: FixedKeys = () => ({
  [t("help.review")]: [
    [t("review.keep"), keyOf("keep")],
    [`${t("review.undo")} / ${t("review.redo")}`, keyOf("undo")],
    [t("review.tell"), keyOf("tell")],
    [t("review.commit"), keyOf("commit")],
    [t("comments.add"), keyOf("comment"), KEYS.enter],
    [t("comments.send_all"), keyOf("send")],
    [t("tour.next"), keyOf("next")],
    [t("tour.previous"), keyOf("previous")],
    [t("diff.next_file"), keyOf("next_file")],
    [t("diff.previous_file"), keyOf("previous_file")],
    [t("diff.go_to_file"), keyOf("file")],
  ],
});
