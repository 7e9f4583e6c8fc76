// The project's TODO.md, with this session's draft.

import { FileWarning, ListPlus, ListTodo, ShieldQuestionMark } from "lucide-preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Note, Todo, Unconfirmed } from "@/api.gen";
import { attempt, get, KEYS, moment, post, route, showToast, t } from "@/base";
import { moveToNoteBox } from "@/notes/drafts";
import { holdWords } from "@/notes/words";
import { Button, Notice, Phrase, SteadyButton } from "@/ui";
import { refocus, waitWanted } from "../actions";
import { Editor, type EditorHandle } from "../code/Editor";
import { useWantedLine } from "../code/useWantedLine";
import { Placeholder } from "../Placeholder";
import { usePolling } from "../usePolling";
import { PROJECT_TODO, type ViewActions, type ViewProps } from "../view";
import { goToDraft, markWait, waitMark } from "./draftLine";
import { HeldDrafts } from "./HeldDrafts";
import { TypeAhead } from "./typeAhead";
import "./TodoView.css";

const POLL_MS = 1000;

function fateOf({ at, status, hold, hold_detail }: Note): string {
  if (at) return t("workspace.todo.scheduled", { time: moment(at) });
  if (status === "queued") return t("workspace.todo.closed");
  if (hold_detail && hold !== "busy") return t("workspace.todo.held", { reason: holdWords(hold_detail) });
  return t("workspace.todo.sent");
}

function Doubt({ item, place, onConfirm }: { item: Unconfirmed; place: number; onConfirm(): void }) {
  const isEnd = item.kind === "draft_end";
  return (
    <div class="todo-doubt" role="alert" data-tone="attention">
      <ShieldQuestionMark />
      <p>{t(isEnd ? "workspace.todo.end_doubt" : "workspace.todo.doubt")}</p>
      <SteadyButton place={`${place} ${item.id}`} onPress={onConfirm}>
        {t(isEnd ? "workspace.todo.end_confirm" : "workspace.todo.confirm")}
      </SteadyButton>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it */}
      <p class="prose" dir="auto" tabIndex={0}>
        {item.words}
      </p>
    </div>
  );
}

export function TodoView({ pane, ...props }: ViewProps & { pane: number }) {
  const { session, place } = props;
  const address = route`sessions/${session.id}/todo`;
  const [todo, setTodo] = useState<Todo>();
  const [error, setError] = useState<string>();
  const [editor, setEditor] = useState<EditorHandle>();
  const shown = useRef<EditorHandle>();
  const lastEdit = useRef(Promise.resolve(true));
  const sending = useRef(false);
  const asked = useRef(0);
  const typeAhead = useMemo(() => new TypeAhead(), []);

  /** A slow answer does not replace a later one. */
  async function take(answer: Promise<Todo>): Promise<Todo> {
    const turn = ++asked.current;
    const found = await answer;
    if (turn === asked.current) setTodo(found);
    setError(undefined);
    return found;
  }
  const poll = () => take(get<Todo>(address));
  usePolling(() => lastEdit.current.then(poll).catch((failure: Error) => setError(failure.message)), POLL_MS);

  function typeOn() {
    const [text, view] = [typeAhead.release(), shown.current?.view];
    if (!text) return;
    if (view) view.dispatch(view.state.replaceSelection(text), { scrollIntoView: true, userEvent: "input.type" });
    else moveToNoteBox(text, session.id, "workspace.todo.rescued");
  }

  /** One at a time. The backend edits the file on disk, so what was typed goes there first. */
  function onDisk(edit: () => Promise<Todo>): Promise<boolean> {
    const work = async () => {
      typeAhead.hold();
      if (shown.current && !(await shown.current.save())) return;
      const { wait_line } = await edit();
      await shown.current?.reload();
      if (shown.current && wait_line) goToDraft(shown.current.view, wait_line, true);
    };
    lastEdit.current = lastEdit.current.then(() => attempt(work().finally(typeOn)));
    return lastEdit.current;
  }

  const toWait = () => onDisk(() => take(post<Todo>(`${address}/wait`)));

  async function send() {
    if (sending.current) return;
    sending.current = true;
    await onDisk(async () => {
      showToast({ text: fateOf(await post<Note>(`${address}/send`)) });
      return poll();
    });
    sending.current = false;
  }

  const confirm = (id: string) => attempt(take(post<Todo>(`${address}/confirm`, { id }))).then(refocus);

  function register(actions: ViewActions | null) {
    if (!actions) shown.current = undefined;
    props.register(actions?.save ? { ...actions, send } : actions);
  }

  function onReady(handle: EditorHandle) {
    shown.current = handle;
    setEditor(handle);
  }

  useEffect(() => {
    if (!editor || editor !== shown.current || !todo?.wait_line) return;
    markWait(editor.view, todo.wait_line);
    if (!place.get("spots")) goToDraft(editor.view, todo.wait_line, false);
  }, [editor, todo]);

  useWantedLine(editor, session.id, pane, PROJECT_TODO);

  useEffect(() => {
    if (waitWanted.value !== session.id || !todo || (todo.exists && !editor)) return;
    waitWanted.value = null;
    // A file is made only by the button that says so.
    if (todo.exists) toWait();
  }, [waitWanted.value, editor, todo]);

  useEffect(
    () => () => {
      if (waitWanted.peek() === session.id) waitWanted.value = null;
    },
    [],
  );

  if (!todo) return error ? <Placeholder register={props.register} icon={FileWarning} text={error} /> : null;
  // Once open, the editor stays: it may hold the only copy of a file that was deleted.
  if (!todo.exists && !editor) {
    return (
      <Placeholder
        key="offer"
        register={props.register}
        icon={ListTodo}
        text={<Phrase text={t("workspace.todo.none", { keys: KEYS.send })} />}
      >
        <Button onClick={toWait}>{t("workspace.todo.create")}</Button>
      </Placeholder>
    );
  }
  return (
    <div class="todo-view column">
      {todo.unconfirmed.map((item, index) => (
        <Doubt key={item.id} item={item} place={index} onConfirm={() => confirm(item.id)} />
      ))}
      {todo.exists && todo.wait_line === null && (
        <Notice tone="neutral" icon={ListPlus} title={t("workspace.todo.no_wait")}>
          <Button onClick={() => toWait().then(refocus)}>{t("workspace.todo.add_wait")}</Button>
        </Notice>
      )}
      <Editor
        {...props}
        path={todo.path}
        extensions={[waitMark, typeAhead.extension]}
        register={register}
        onReady={onReady}
      />
      <HeldDrafts session={session} pending={todo.pending} />
    </div>
  );
}
