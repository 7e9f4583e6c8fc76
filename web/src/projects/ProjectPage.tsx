import { ArrowLeft, GitBranchPlus, MessageSquare, Plus } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Conversation, Created } from "@/api.gen";
import { focusPageIfFree, isAway, machineOf, settings, shortPath, t } from "@/base";
import { goToTab } from "@/sessions/navigation";
import { sessionStates } from "@/sessions/state";
import {
  AwayNotice,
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
import { OwnSettings } from "./settings/OwnSettings";
import { SectionNav } from "./settings/SectionNav";
import { type OpenProject, openProject, otherWarnings } from "./state";
import { TrustWarning } from "./TrustWarning";
import { CreateDialog } from "./worktrees/WorktreeDialogs";
import { WorktreeRow } from "./worktrees/WorktreeRow";

const FIRST_CONVERSATIONS = 10;

function WorktreeList({ path }: { path: string }) {
  const [found, refresh] = useFetched(() => projectsApi.worktrees(path), [sessionStates(machineOf(path))]);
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
        !isAway(machineOf(path)) && <Progress>{t("projects.looking")}</Progress>
      )}
    </div>
  );
}

function ConversationRow({ conversation }: { conversation: Conversation }) {
  const { title, cwd, modified_at, session, branch } = conversation;
  return (
    <li class="place list-row">
      <MessageSquare />
      <div>
        <bdi class="place-name ellipsis" title={title}>
          {title}
        </bdi>
        <p class="facts">
          <Time at={modified_at} />
          {branch && <bdi class="ellipsis">{t("projects.in_worktree", { branch })}</bdi>}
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
  const [found] = useFetched(() => projectsApi.conversations(path), [sessionStates(machineOf(path))]);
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

const VIEWS = ["work", "settings"] as const;

function close(): void {
  openProject.value = null;
}

export function ProjectPage({ project }: { project: OpenProject }) {
  const { path, view = "work" } = project;
  // A dialog or a command may have trusted its commands.
  const cues = [dialogIsOpen(), view, JSON.stringify(settings.value)];
  const [launchpad, refresh] = useFetched(() => projectsApi.launchpad(path), cues);
  useWindowEvent("focus", refresh);
  useEffect(() => {
    function stepOut(event: KeyboardEvent) {
      if (event.key !== "Escape" || event.defaultPrevented || dialogIsOpen()) return;
      event.preventDefault();
      close();
    }
    document.addEventListener("keydown", stepOut);
    return () => document.removeEventListener("keydown", stepOut);
  }, []);
  const actions = (
    <>
      <Button look="quiet" icon={ArrowLeft} label={t("projects.title")} local onClick={close}>
        <span class="wide-only">{t("projects.title")}</span>
      </Button>
      <Button look="primary" icon={Plus} onClick={() => openNewSession({ path })}>
        {t("launch.title")}
      </Button>
    </>
  );
  const views = (
    <SectionNav
      label={t("prefs.sections")}
      names={VIEWS.map((each) => t(`projects.view.${each}`))}
      current={VIEWS.indexOf(view)}
      onChoose={(index) => {
        openProject.value = { ...project, view: VIEWS[index] };
      }}
    />
  );
  return (
    <PageFrame title={project.name} about={path} actions={actions} top={views}>
      <AwayNotice machine={machineOf(path)} missing={!launchpad} />
      <TrustWarning launchpad={launchpad} refresh={refresh} hooksOf />
      {view === "settings" && launchpad && <OwnSettings launchpad={launchpad} onChanged={refresh} />}
      {view === "work" && project.is_git && <WorktreeList path={path} />}
      {view === "work" && <ConversationList path={path} />}
    </PageFrame>
  );
}
