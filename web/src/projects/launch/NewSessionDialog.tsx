import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Conversation, Launchpad, Note } from "@/api.gen";
import { attempt, machineOf, plural, t } from "@/base";
import { filesLeftBehind } from "@/notes/actions";
import { notesApi } from "@/notes/api";
import { Uploads } from "@/notes/textBox/uploads";
import { selectedTab } from "@/sessions/selection";
import { sessionOf } from "@/sessions/state";
import { Checkbox, Field, FormDialog, Input, openDialog, Select, useLookup, useTask } from "@/ui";
import { projectsApi } from "../api";
import { FolderField } from "../FolderField";
import { MachineField } from "../MachineField";
import { isPath } from "../paths";
import { openStarted, tabAppears } from "../state";
import { TrustWarning } from "../TrustWarning";
import { useProjects } from "../useProjects";
import { asWorktree, BranchFields, NO_BRANCH } from "../worktrees/BranchFields";
import { FirstNoteField } from "./FirstNoteField";
import { type FirstNote, firstNotes, keepFirstNote, newFirstNoteId, rereadFirstNotes } from "./firstNotes";
import "./NewSessionDialog.css";

const BLANK = {
  ...NO_BRANCH,
  path: null as string | null,
  preset: "",
  name: "",
  /** Left as the folder has it until it is touched. */
  auto: undefined as boolean | undefined,
  /** The first note that has been typed in since the dialog opened. Only that one follows a change of project. */
  typing: null as string | null,
  /** The tab from which the dialog was opened, unless it was opened for a folder. */
  from: null as string | null,
};

/** Outlives the dialog, so that an Esc or a failure loses nothing. */
const form = signal(BLANK);
const uploads = new Uploads();

function change(changes: Partial<typeof BLANK>): void {
  form.value = { ...form.value, ...changes };
}

const typedNote = () => firstNotes.value.find(({ id }) => id === form.value.typing);
const shownNote = () => typedNote() ?? firstNotes.value.filter(({ path }) => path === (form.value.path ?? "")).at(-1);

function write(text: string): void {
  const id = shownNote()?.id ?? newFirstNoteId();
  keepFirstNote({ id, path: form.value.path ?? "", text });
  change({ typing: id });
}

function moveTo(path: string): void {
  const typed = typedNote();
  if (typed) keepFirstNote({ ...typed, path });
  change({ path, base: "", auto: undefined });
}

const goToNote = ({ id, path }: FirstNote) => change({ ...BLANK, path, typing: id });

function AutoField({ launchpad, inNewWorktree }: { launchpad?: Launchpad; inNewWorktree: boolean }) {
  const inherited = (inNewWorktree ? launchpad?.project_auto : launchpad?.auto) ?? false;
  const on = form.value.auto ?? inherited;
  const released = on && !inherited && !inNewWorktree ? (launchpad?.waiting_notes ?? 0) : 0;
  return (
    <div class="form-field launch-auto">
      <span />
      <div>
        <Checkbox on={on} onChange={(auto) => change({ auto })}>
          {t("launch.auto")}
        </Checkbox>
        <p data-tone={released > 0 ? "attention" : undefined}>
          {released > 0 ? plural("launch.auto_releases", released) : t("launch.auto_help")}
        </p>
      </div>
    </div>
  );
}

async function sendAfter(note: Note, session: string): Promise<void> {
  await tabAppears(session);
  await notesApi.move(note.id, { session });
  await notesApi.send(note.id);
}

interface Props {
  /** An ideabox note, to be the first. */
  note?: Note;
  /** To resume. */
  conversation?: Conversation;
}

function NewSessionDialog({ note, conversation }: Props) {
  const task = useTask();
  const { projects: all, parts } = useProjects();
  // A remote's note never leaves its machine.
  const projects = all?.filter((each) => !note?.machine || machineOf(each.path) === note.machine);
  const path = form.value.path ?? "";
  const machine = machineOf(path);
  /** The machine does not have it yet, so it follows once the session is there. */
  const follows = note && !note.machine && machine !== null;
  const pad = useLookup(isPath(path) ? path : null, () => projectsApi.launchpad(path));
  const presets = (pad.value?.presets ?? []).filter(({ agent }) => !conversation || agent === conversation.agent);
  const named = (name?: string) => presets.find((each) => each.name === name);
  const chosen = named(form.value.preset);
  const preset = chosen ?? named(pad.value?.default_preset) ?? presets[0];
  const worktree = conversation ? {} : asWorktree(form.value);
  const shown = shownNote();

  useEffect(() => {
    // Never another machine's unasked, only because its answer came first.
    const first = projects?.find((each) => machineOf(each.path) === (note?.machine ?? null));
    if (form.value.path !== null || !first) return;
    moveTo(first.path);
    requestAnimationFrame(() => document.querySelector<HTMLInputElement>("#launch-path:focus")?.select());
  }, [parts]);

  const start = () =>
    task.run(async (isShown) => {
      if (!isPath(path)) throw new Error(t("launch.no_project"));
      if (note?.machine && note.machine !== machine) throw new Error(t("machines.note_stays", { name: note.machine }));
      if (!note && !(await uploads.arrived())) return;
      const [sent, first] = [form.value, note ? undefined : shownNote()];
      const started = await projectsApi.start({
        path,
        preset: (pad.current ? preset : chosen)?.name,
        conversation: conversation?.id,
        name: sent.name.trim() || undefined,
        auto: sent.auto,
        ...worktree,
        ...(note ? { note: follows ? undefined : note.id } : { text: first?.text.trim() ? first.text : undefined }),
      });
      if (follows) await attempt(sendAfter(note, started.session));
      // The dialog may have been opened again, for another session.
      const isSpent = form.value === sent || isShown();
      if (first && (isSpent || firstNotes.value.some(({ id, text }) => id === first.id && text === first.text)))
        keepFirstNote({ ...first, text: "" });
      await openStarted(started, isShown).finally(() => isSpent && change(BLANK));
    });

  const leftBehind = note && filesLeftBehind(path, [note]);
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
        <>
          {!note?.machine && <MachineField id="launch-machine" path={path} projects={projects} onChange={moveTo} />}
          <Field id="launch-path" label={t("launch.project")}>
            <FolderField id="launch-path" value={path} projects={projects} onChange={moveTo} />
            {leftBehind && <p data-tone="attention">{leftBehind}</p>}
            {pad.current && pad.error && <p data-tone="attention">{pad.error}</p>}
          </Field>
        </>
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
      <FirstNoteField
        idea={note}
        text={shown?.text ?? ""}
        uploads={uploads}
        machine={machine}
        others={conversation ? [] : firstNotes.value.filter((each) => each !== shown)}
        onChange={write}
        onAppend={(line) => write(`${shownNote()?.text ?? ""}\n${line}`.trimStart())}
        onOpen={goToNote}
        onSubmit={start}
      />
      <Field id="launch-name" label={t("entry.name")}>
        <Input
          id="launch-name"
          placeholder={t("launch.optional")}
          autocomplete="off"
          maxLength={100}
          value={form.value.name}
          onChange={(name) => change({ name })}
        />
      </Field>
      <AutoField launchpad={pad.value} inNewWorktree={worktree.branch !== undefined} />
      <TrustWarning launchpad={pad.value} refresh={pad.refresh} />
    </FormDialog>
  );
}

/** A worktree's session stands for its project, so that the next branch does not begin from this one. */
function folderOfTab(): string | null {
  const session = sessionOf(selectedTab.value);
  const folder = session?.in_worktree ? session.project_path : session?.cwd;
  return folder && isPath(folder) ? folder : null;
}

/** In `path`, or else where the last attempt from this tab was, or in the tab's project, or in the most recent one. */
export function openNewSession({ path, ...props }: Props & { path?: string } = {}): void {
  const last = form.value;
  const from = path ? null : String(selectedTab.value);
  const isUnfinished = from !== null && from === last.from && Boolean(last.branch || last.name || shownNote());
  const usual = isUnfinished ? last.path : folderOfTab();
  const owner = props.note?.machine;
  const wanted = path ?? (owner && owner !== machineOf(usual) ? null : usual);
  form.value = { ...(wanted !== null && wanted === last.path ? last : BLANK), path: wanted, typing: null, from };
  // Without an answer, this page's own are shown.
  rereadFirstNotes().catch(() => {});
  openDialog(<NewSessionDialog key={Symbol()} {...props} />);
}
