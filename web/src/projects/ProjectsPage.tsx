import { Folder, FolderGit2, FolderPlus, FolderSearch, Play, X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Project } from "@/api.gen";
import { attempt, bare, focusPage, machineOf, pageId, plural, settings, t } from "@/base";
import { Label } from "@/sessions/Label";
import { sessionStates } from "@/sessions/state";
import { Button, Empty, Gaps, OnMachine, openDialog, PageFrame, SearchBox, stepThroughFound } from "@/ui";
import { AddProjectDialog } from "./AddProjectDialog";
import { projectsApi } from "./api";
import { openNewSession } from "./launch/NewSessionDialog";
import { ProjectPage } from "./ProjectPage";
import { findProjects } from "./paths";
import { openProject } from "./state";
import { useProjects } from "./useProjects";
import "./ProjectsPage.css";

/** A `root` is a folder whose repositories all count as projects. */
function forget(path: string, name: string, root: boolean, onChanged?: () => void): void {
  const undo = () => projectsApi.addProject(path, root).then(onChanged);
  focusPage();
  attempt(projectsApi.forget(path).then(onChanged), { text: t("projects.forgotten", { name }), undo });
}

function open(project?: Project): void {
  openProject.value = project ?? null;
}

const moveFocus = (event: KeyboardEvent) => stepThroughFound(event, ".place-open");

function ProjectRow({ project, refresh }: { project: Project; refresh: () => void }) {
  const { path, name, sessions, busy, waiting } = project;

  return (
    <li class="place list-row">
      {project.is_git ? <FolderGit2 /> : <Folder />}
      <button type="button" class="place-open" onClick={() => open(project)} onKeyDown={moveFocus}>
        <bdi class="place-name ellipsis">
          <Label name={name} machine={machineOf(path)} />
        </bdi>
        <span class="facts">
          <bdi class="ellipsis" title={path}>
            {bare(path)}
          </bdi>
          {sessions > 0 && <span>{plural("projects.sessions", sessions)}</span>}
          {busy > 0 && <span data-tone="working">{t("projects.busy", { count: busy })}</span>}
          {waiting > 0 && <span data-tone="attention">{t("projects.waiting", { count: waiting })}</span>}
        </span>
      </button>
      <div class="place-actions">
        {sessions === 0 && (
          <Button icon={X} label={t("projects.forget", { name })} onClick={() => forget(path, name, false, refresh)} />
        )}
        <Button icon={Play} label={t("projects.start_in", { name })} onClick={() => openNewSession({ path })}>
          {t("launch.start")}
        </Button>
      </div>
    </li>
  );
}

function Roots({ roots }: { roots: string[] }) {
  return (
    <div class="group roots">
      <h2>{t("projects.roots")}</h2>
      <ol class="card">
        {roots.map((name) => (
          <li class="place list-row" key={name}>
            <FolderSearch />
            <bdi class="ellipsis">{name}</bdi>
            <Button icon={X} label={t("projects.forget", { name })} onClick={() => forget(name, name, true)} />
          </li>
        ))}
      </ol>
    </div>
  );
}

export function ProjectsPage() {
  const roots = settings.value.project_roots as string[];
  const { projects, parts, settled, refresh } = useProjects((machine) => [sessionStates(machine), roots.join()]);
  const [words, setWords] = useState("");
  useEffect(
    () => () => {
      // A worktree's changes lead back to its project.
      if (pageId.peek() !== "branch") openProject.value = null;
    },
    [],
  );
  const opened = openProject.value;
  if (opened)
    return (
      <OnMachine name={machineOf(opened.path)}>
        <ProjectPage key={opened.path} project={opened} />
      </OnMachine>
    );

  const shown = findProjects(projects ?? [], words);
  const search = (
    <SearchBox
      label={t("projects.search")}
      value={words}
      onChange={setWords}
      onKeyDown={(event) => (event.key === "Enter" ? open(shown[0]) : moveFocus(event))}
    />
  );
  const add = (
    <Button icon={FolderPlus} onClick={() => openDialog(<AddProjectDialog onAdded={refresh} />)}>
      {t("projects.add")}
    </Button>
  );
  return (
    <PageFrame title={t("projects.title")} about={t("projects.about")} actions={add} top={search}>
      <Gaps parts={parts} />
      {shown.length > 0 && (
        <ol class="card" aria-label={t("projects.title")}>
          {shown.map((project) => (
            <OnMachine key={project.path} name={machineOf(project.path)}>
              <ProjectRow project={project} refresh={refresh} />
            </OnMachine>
          ))}
        </ol>
      )}
      {projects && settled && shown.length === 0 && (
        <Empty
          title={t(projects.length > 0 ? "projects.no_match" : "projects.empty")}
          text={t("projects.empty_help")}
        />
      )}
      {roots.length > 0 && !words && <Roots roots={roots} />}
    </PageFrame>
  );
}
