import { ListPlus, SquareKanban } from "lucide-preact";
import { type Command, command, focusPage, pageCommand, pageId, showPage } from "@/base";
import { lazy } from "@/ui";
import { BoardPage } from "./board/BoardPage";
import { PlansPage } from "./PlansPage";
import { openBoard, unfinishedPlans } from "./state";

const StartPage = lazy(async () => (await import("./start/StartPage")).StartPage);

/** The board of the one plan that is under way. From there, or with any other number of them, the list. */
function openPlans(): void {
  const [only, ...others] = unfinishedPlans.value;
  if (only && others.length === 0 && pageId.value !== "board") openBoard(only.id);
  else showPage("plans");
  focusPage();
}

export const planCommands = (): Command[] => [
  command("page.plans", "plans.title", SquareKanban, [], openPlans, { page: PlansPage }),
  pageCommand("run", "plans.new", ListPlus, [], StartPage),
  command("page.board", "plans.board", SquareKanban, [], openPlans, { page: BoardPage, unlisted: true }),
];
