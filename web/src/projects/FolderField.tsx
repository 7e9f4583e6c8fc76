import { ChevronDown, Folder, FolderGit2 } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Project } from "@/api.gen";
import { bare, shortPath, stepThrough, t } from "@/base";
import { CodeInput, useLookup } from "@/ui";
import { projectsApi } from "./api";
import { findProjects, isPath } from "./paths";
import "./FolderField.css";

type Choice = Pick<Project, "path" | "name"> & Partial<Project>;
const MOST_SHOWN = 50;

interface Props {
  id: string;
  value: string;
  onChange: (text: string) => void;
  /** Words search these. */
  projects?: Project[];
}

const asChoice = (path: string): Choice => ({ path, name: path.split("/").filter(Boolean).at(-1) ?? path });

/** A path, with completion. Tab goes into a folder, as in a shell. */
export function FolderField({ id, value, onChange, projects }: Props) {
  const [list, setList] = useState<"recent" | "matches" | null>(null);
  const [picked, setPicked] = useState<string>();
  const completing = list === "matches" && isPath(value);
  const folders = useLookup(completing ? value : null, () => projectsApi.folders(value));
  const found: Choice[] = completing
    ? (folders.value ?? []).map(asChoice)
    : findProjects(projects ?? [], list === "matches" ? value : "");
  const choices = list ? found.slice(0, MOST_SHOWN) : [];
  // A typed path stands for itself until an arrow key picks another.
  const active = choices.find(({ path }) => path === picked) ?? (completing ? undefined : choices[0]);
  const activeId = active && `${id}-${choices.indexOf(active)}`;

  useLayoutEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  function change(text: string, next: typeof list) {
    onChange(text);
    setList(next);
    setPicked(undefined);
  }

  const goInto = (path: string) => change(`${path.replace(/\/$/, "")}/`, "matches");

  /** Tab has come before the list. */
  async function completeLate(input: HTMLInputElement) {
    const [first] = await projectsApi.folders(value).catch(() => []);
    if (first && input.value === value && input === document.activeElement) goInto(first);
  }

  function showRecent() {
    setList(projects?.length ? "recent" : "matches");
    setPicked(value);
  }

  function onKeyDown(event: KeyboardEvent) {
    const { key } = event;
    const isTab = key === "Tab" && !event.shiftKey;
    const unfinished = completing && !value.endsWith("/");
    if (key === "ArrowDown" || key === "ArrowUp") {
      if (list) setPicked(stepThrough<Choice | undefined>(choices, active, key)?.path);
      else showRecent();
    } else if (isTab && completing && active) goInto(active.path);
    else if (isTab && unfinished && !folders.current) completeLate(event.currentTarget as HTMLInputElement);
    else if (isTab && unfinished && choices[0]) goInto(choices[0].path);
    else if (isTab && active) return change(active.path, null);
    else if (key === "Enter" && choices.length > 0) change(active?.path ?? value, null);
    else if (key === "Escape" && choices.length > 0) setList(null);
    else return;
    event.preventDefault();
  }

  return (
    <div class="select folder-field">
      <CodeInput
        id={id}
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={choices.length > 0}
        aria-controls={`${id}-list`}
        aria-activedescendant={activeId}
        placeholder={t(projects?.length ? "launch.project_example" : "launch.path_example")}
        data-autofocus
        value={value}
        onChange={(typed) => change(typed, "matches")}
        onFocus={(event) => event.currentTarget.select()}
        onClick={() => list || showRecent()}
        onBlur={() => setList(null)}
        onKeyDown={onKeyDown}
      />
      {Boolean(projects?.length) && <ChevronDown />}
      <div
        class="picker-options floating"
        id={`${id}-list`}
        role="listbox"
        tabIndex={-1}
        aria-label={t("launch.folders")}
        hidden={choices.length === 0}
        onMouseDown={(event) => event.preventDefault()}
      >
        {choices.map((choice, index) => (
          <button
            type="button"
            key={choice.path}
            id={`${id}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={choice === active}
            data-tone="neutral"
            title={choice.path}
            onClick={() => change(choice.path, null)}
          >
            {choice.is_git ? <FolderGit2 /> : <Folder />}
            <bdi class="ellipsis">{choice.name}</bdi>
            {!completing && <bdi class="ellipsis picker-detail">{shortPath(bare(choice.path))}</bdi>}
          </button>
        ))}
      </div>
    </div>
  );
}
