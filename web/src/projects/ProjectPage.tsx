import { ArrowLeft, GitBranchPlus, MessageSquare, Plus } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Conversation, Created, Project } from "@/api.gen";
import { focusPageIfFree, shortPath, t } from "@/base";
import { goToTab } from "@/sessions/navigation";
import { sessionStates } from "@/sessions/state";
import {
  Button,
  dialogIsOpen,
  Notice,
  openDialog,
  PageFrame,
  Progress,
  ShowOlder,
  Time,
  useFetched,
  useWindowEvent,
} from "@/ui";
import { projectsApi } from "./api";
import { openNewSession } from "./launch/NewSessionDialog";
import { otherWarnings } from "./state";
import { TrustWarning } from "./TrustWarning";
import { CreateDialog } from "./worktrees/WorktreeDialogs";
import { WorktreeRow } from "./worktrees/WorktreeRow";

const FIRST_CONVERSATIONS = 10;

function WorktreeList({ path }: { path: string }) {
  const [found, refresh] = useFetched(() => projectsApi.worktrees(path), [sessionStates.value]);
  const [warnings, setWarnings] = useState<string[]>([]);
  // The user may be back from committing in a terminal.
  useWindowEvent("focus", refresh);
  useEffect(focusPageIfFree, [found]);

  function onCreated(created: Created) {
    setWarnings(otherWarnings(created));
    refresh();
  }

  const checkedOut = found?.worktrees.flatMap(({ branch }) => branch ?? []) ?? [];
  const branches = [...new Set([...checkedOut, ...(found?.branches ?? [])])];
  return (
    <div class="group">
      <div class="group-title">
        <h2>{t("worktree.title")}</h2>
        <Button
          look="quiet"
          icon={GitBranchPlus}
          onClick={() => openDialog(<CreateDialog path={path} onDone={onCreated} />)}
        >
          {t("worktree.new")}
        </Button>
      </div>
      {warnings.map((warning) => (
        <Notice key={warning} title={<span class="prose">{warning}</span>} />
      ))}
      {found ? (
        <ol class="card" aria-label={t("worktree.title")}>
          {found.worktrees.map((worktree) => (
            <WorktreeRow key={worktree.path} worktree={worktree} branches={branches} onDone={refresh} />
          ))}
        </ol>
      ) : (
        <Progress>{t("projects.looking")}</Progress>
      )}
    </div>
  );
}

function ConversationRow({ conversation }: { conversation: Conversation }) {
  const { title, cwd, modified_at, session } = conversation;
  return (
    <li class="place list-row">
      <MessageSquare />
      <div>
        <bdi class="place-name ellipsis" title={title}>
          {title}
        </bdi>
        <p class="facts">
          <Time at={modified_at} />
          <bdi class="ellipsis" title={cwd}>
            {shortPath(cwd)}
          </bdi>
        </p>
      </div>
      <Button onClick={() => (session ? goToTab(session) : openNewSession({ path: cwd, conversation }))}>
        {t(session ? "projects.go_to_tab" : "projects.resume")}
      </Button>
    </li>
  );
}

function ConversationList({ path }: { path: string }) {
  const [found] = useFetched(() => projectsApi.conversations(path), [sessionStates.value]);
  const [limit, setLimit] = useState(FIRST_CONVERSATIONS);
  if (!found) return null;
  return (
    <div class="group">
      <h2>{t("projects.conversations")}</h2>
      {found.length === 0 ? (
        <p class="group-empty">{t("projects.no_conversations")}</p>
      ) : (
        <ol class="card" aria-label={t("projects.conversations")}>
          {found.slice(0, limit).map((conversation) => (
            <ConversationRow key={`${conversation.cwd} ${conversation.id}`} conversation={conversation} />
          ))}
        </ol>
      )}
      <ShowOlder label="projects.older" local onClick={found.length > limit && (() => setLimit(limit * 4))} />
    </div>
  );
}

export function ProjectPage({ project, onBack }: { project: Project; onBack: () => void }) {
  const { path } = project;
  // A dialog may have trusted its commands.
  const [launchpad, refresh] = useFetched(() => projectsApi.launchpad(path), [dialogIsOpen()]);
  useEffect(() => {
    function stepOut(event: KeyboardEvent) {
      if (event.key !== "Escape" || event.defaultPrevented || dialogIsOpen()) return;
      event.preventDefault();
      onBack();
    }
    document.addEventListener("keydown", stepOut);
    return () => document.removeEventListener("keydown", stepOut);
  }, []);
  const actions = (
    <>
      <Button look="quiet" icon={ArrowLeft} local onClick={onBack}>
        {t("projects.title")}
      </Button>
      <Button look="primary" icon={Plus} onClick={() => openNewSession({ path })}>
        {t("launch.title")}
      </Button>
    </>
  );
  return (
    <PageFrame title={project.name} about={path} actions={actions}>
      <TrustWarning launchpad={launchpad} refresh={refresh} />
      {project.is_git && <WorktreeList path={path} />}
      <ConversationList path={path} />
    </PageFrame>
  );
}
