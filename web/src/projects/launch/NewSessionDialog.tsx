import { effect, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Conversation, Note } from "@/api.gen";
import { keep, memoryLoaded, recall, t } from "@/base";
import { TextBox } from "@/notes/textBox/TextBox";
import { Uploads } from "@/notes/textBox/uploads";
import { selectedTab } from "@/sessions/selection";
import { sessionOf } from "@/sessions/state";
import { Field, FormDialog, openDialog, Select, useFetched, useLookup, useTask } from "@/ui";
import { projectsApi } from "../api";
import { FolderField } from "../FolderField";
import { isPath } from "../paths";
import { openStarted } from "../state";
import { TrustWarning } from "../TrustWarning";
import { asWorktree, BranchFields, NO_BRANCH } from "../worktrees/BranchFields";
import "./NewSessionDialog.css";

const BLANK = { ...NO_BRANCH, path: null as string | null, preset: "", text: "" };

/** Outlives the dialog, so that an Esc or a failure loses nothing. */
const form = signal(BLANK);
const uploads = new Uploads();
const KEPT = "first-note";

effect(() => {
  const text = memoryLoaded.value && recall<string>(KEPT);
  if (text && !form.peek().text) form.value = { ...form.peek(), text };
});

function change(changes: Partial<typeof BLANK>): void {
  form.value = { ...form.value, ...changes };
  if (changes.text !== undefined) keep(KEPT, changes.text || null);
}

interface Props {
  /** An ideabox note, to be the first. */
  note?: Note;
  /** To resume. */
  conversation?: Conversation;
}

function NewSessionDialog({ note, conversation }: Props) {
  const task = useTask();
  const [projects] = useFetched(projectsApi.projects, []);
  const { text } = form.value;
  const path = form.value.path ?? "";
  const pad = useLookup(isPath(path) ? path : null, () => projectsApi.launchpad(path));
  const presets = (pad.value?.presets ?? []).filter(({ agent }) => !conversation || agent === conversation.agent);
  const named = (name?: string) => presets.find((each) => each.name === name);
  const chosen = named(form.value.preset);
  const preset = chosen ?? named(pad.value?.default_preset) ?? presets[0];
  const worktree = conversation ? {} : asWorktree(form.value);

  useEffect(() => {
    if (form.value.path !== null || !projects?.[0]) return;
    change({ path: projects[0].path });
    requestAnimationFrame(() => document.querySelector<HTMLInputElement>("#launch-path:focus")?.select());
  }, [projects]);

  const start = () =>
    task.run(async (isShown) => {
      if (!isPath(path)) throw new Error(t("launch.no_project"));
      if (!note && !(await uploads.arrived())) return;
      const sent = form.value;
      const started = await projectsApi.start({
        path,
        preset: (pad.current ? preset : chosen)?.name,
        conversation: conversation?.id,
        ...worktree,
        ...(note ? { note: note.id } : { text: sent.text.trim() ? sent.text : undefined }),
      });
      // The dialog may have been opened again, for another session.
      const isSpent = form.value === sent || isShown();
      await openStarted(started, isShown).finally(() => isSpent && change({ ...BLANK, text: note ? text : "" }));
    });

  const container = pad.value?.has_devcontainer;
  return (
    <FormDialog
      title={t(conversation ? "launch.resume_title" : "launch.title")}
      task={task}
      progress={t(worktree.branch ? "launch.making" : container ? "launch.container" : "launch.starting")}
      action={t(conversation ? "projects.resume" : "launch.start")}
      onSubmit={start}
    >
      {conversation ? (
        <p class="form-quote prose" dir="auto">
          {conversation.title}
        </p>
      ) : (
        <Field id="launch-path" label={t("launch.project")}>
          <FolderField
            id="launch-path"
            value={path}
            projects={projects}
            onChange={(typed) => change({ path: typed, base: "" })}
          />
          {pad.current && pad.error && <p data-tone="attention">{pad.error}</p>}
        </Field>
      )}
      <Field id="launch-preset" label={t("launch.preset")}>
        <Select
          id="launch-preset"
          focus={conversation !== undefined}
          value={preset?.name ?? ""}
          options={preset ? presets.map(({ name }) => [name, name]) : [["", t("launch.preset_default")]]}
          onChange={(name) => change({ preset: name })}
        />
        {preset && <p class="mono">{preset.command}</p>}
        {container && <p>{t("launch.in_container")}</p>}
      </Field>
      {!conversation && <BranchFields path={path} launchpad={pad.value} form={form.value} onChange={change} optional />}
      <Field id="launch-note" label={t("launch.note")}>
        {note ? (
          <blockquote class="form-quote prose" dir="auto">
            <div class="clamped">{note.text}</div>
          </blockquote>
        ) : (
          <div class="field">
            <TextBox
              id="launch-note"
              label={t("launch.note")}
              placeholder={t("launch.optional")}
              rows={2}
              value={text}
              uploads={uploads}
              onChange={(typed) => change({ text: typed })}
              onAppend={(line) => change({ text: `${form.value.text}\n${line}`.trimStart() })}
              onSubmit={start}
            />
          </div>
        )}
        <p>{t("launch.note_help")}</p>
      </Field>
      <TrustWarning launchpad={pad.value} refresh={pad.refresh} />
    </FormDialog>
  );
}

/** In `path`, or else where the last attempt was, or the selected session's folder, or the most recent project. */
export function openNewSession({ path, ...props }: Props & { path?: string } = {}): void {
  const unfinished = form.value.branch || form.value.text ? form.value.path : null;
  if (path && path !== form.value.path) change(NO_BRANCH);
  const here = sessionOf(selectedTab.value)?.cwd;
  change({ path: path ?? unfinished ?? (here && isPath(here) ? here : null) });
  openDialog(<NewSessionDialog key={Symbol()} {...props} />);
}
