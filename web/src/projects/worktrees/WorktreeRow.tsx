import { Flag, GitBranch, GitCompare, GitMerge, Play, Trash2 } from "lucide-preact";
import type { Worktree } from "@/api.gen";
import { plural, shortPath, t } from "@/base";
import { openBranch } from "@/review/state";
import { goToTab } from "@/sessions/navigation";
import { sessionOf } from "@/sessions/state";
import { lookOf, stateWords } from "@/sessions/status";
import { Button, openDialog } from "@/ui";
import { openFinish } from "../finish/FinishDialog";
import { openNewSession } from "../launch/NewSessionDialog";
import { AbortDialog } from "./AbortDialog";
import { MergeDialog, nameOf, RemoveDialog } from "./WorktreeDialogs";

interface Props {
  worktree: Worktree;
  onDone: () => void;
}

function SessionLink({ id }: { id: string }) {
  const session = sessionOf(id);
  if (!session) return null;
  const { icon, tone } = lookOf(session);
  return (
    <Button look="quiet" icon={icon} data-tone={tone} title={stateWords(session)} onClick={() => goToTab(id)}>
      <bdi class="ellipsis">{session.label}</bdi>
    </Button>
  );
}

function Facts({ worktree }: { worktree: Worktree }) {
  const { path, parent, ahead, behind, lines_added, lines_removed, uncommitted } = worktree;
  return (
    <p class="facts">
      <bdi class="ellipsis" title={path}>
        {shortPath(path)}
      </bdi>
      {worktree.is_main && <span>{t("worktree.main")}</span>}
      {worktree.missing && <span data-tone="danger">{t("worktree.missing")}</span>}
      {parent && <bdi class="ellipsis">{t("worktree.parent", { parent })}</bdi>}
      {Boolean(ahead) && <span>{t("worktree.ahead", { count: ahead ?? 0 })}</span>}
      {Boolean(behind) && <span>{t("worktree.behind", { count: behind ?? 0 })}</span>}
      {lines_added + lines_removed > 0 && (
        <span title={t("worktree.lines")}>
          <span data-tone="good">+{lines_added}</span> <span data-tone="danger">−{lines_removed}</span>
        </span>
      )}
      {uncommitted > 0 && <span>{plural("worktree.uncommitted", uncommitted)}</span>}
    </p>
  );
}

export function WorktreeRow({ worktree, branches, onDone }: Props & { branches: string[] }) {
  const { path, branch, is_main, missing, in_progress } = worktree;
  const names = { branch: nameOf(worktree) };
  const targets = branches.filter((other) => other !== branch);
  return (
    <li class="place list-row">
      <GitBranch />
      <div>
        <bdi class="place-name ellipsis">{branch ?? t("worktree.detached")}</bdi>
        <Facts worktree={worktree} />
        {in_progress && (
          <p class="place-extra" data-tone="attention">
            {t(`worktree.in_${in_progress}`)}
            <Button onClick={() => openDialog(<AbortDialog path={path} onDone={onDone} />)}>
              {t("worktree.abort")}
            </Button>
          </p>
        )}
        <div class="place-sessions">
          {worktree.sessions.map((id) => (
            <SessionLink key={id} id={id} />
          ))}
        </div>
      </div>
      <div class="place-actions">
        {!is_main && (
          <>
            <Button
              icon={GitCompare}
              label={t("branch.open", names)}
              disabled={missing || !worktree.parent}
              onClick={() => openBranch(path)}
            />
            <Button
              look="quiet"
              icon={Flag}
              label={t("finish.title", names)}
              disabled={!branch || in_progress !== null}
              onClick={() => openFinish(path, onDone)}
            >
              <span class="wide-only">{t("finish.action")}</span>
            </Button>
            <Button
              look="quiet"
              icon={GitMerge}
              label={t("worktree.merge_title", names)}
              disabled={!branch || missing || in_progress !== null || targets.length === 0}
              onClick={() => openDialog(<MergeDialog worktree={worktree} targets={targets} onDone={onDone} />)}
            >
              <span class="wide-only">{t("worktree.merge")}</span>
            </Button>
            <Button
              icon={Trash2}
              label={t("worktree.remove_title", names)}
              onClick={() => openDialog(<RemoveDialog worktree={worktree} onDone={onDone} />)}
            />
          </>
        )}
        <Button
          icon={Play}
          label={t("projects.start_in", { name: names.branch })}
          disabled={missing}
          onClick={() => openNewSession({ path })}
        >
          {t("launch.start")}
        </Button>
      </div>
    </li>
  );
}
