import { Flag, GitCompare } from "lucide-preact";
import type { Plan } from "@/api.gen";
import { attempt, t } from "@/base";
import { projectsApi } from "@/projects/api";
import { openFinish } from "@/projects/finish/FinishDialog";
import { openBranch } from "@/review/state";
import { Button } from "@/ui";

/** A branch is reviewed and finished in a worktree, which is made the first time. */
async function worktreeOf({ directory, branch }: Plan): Promise<string> {
  const { worktrees } = await projectsApi.worktrees(directory);
  const known = worktrees.find((each) => each.branch === branch);
  return (known ?? (await projectsApi.createWorktree(directory, { branch }))).path;
}

/** For a plan that is done. */
export function TakeBranch({ plan }: { plan: Plan }) {
  const open = (show: (path: string) => void) => () => attempt(worktreeOf(plan).then(show));
  return (
    <>
      <Button icon={GitCompare} onClick={open(openBranch)}>
        {t("plans.review_branch")}
      </Button>
      <Button icon={Flag} onClick={open(openFinish)}>
        {t("finish.action")}
      </Button>
    </>
  );
}
