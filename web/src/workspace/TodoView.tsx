// The project's TODO.md, with this session's draft.
import { FileWarning, ListPlus, ListTodo, ShieldQuestionMark } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { SteadyButton } from "../answers/SteadyButton";
import { post, request } from "../api";
import type { Note, Todo, Unconfirmed } from "../api.gen";
import { t } from "../catalog";
import { KEYS } from "../input/keys";
import { attempt, showToast } from "../state/toasts";
import { moment } from "../time";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { refocus, waitWanted } from "./actions";
import { useWatching } from "./code/api";
import { Editor, type EditorHandle } from "./code/Editor";
import { Message } from "./code/Message";
import { goToDraft, markWait, waitMark } from "./draftLine";
import { Offer } from "./Offer";
import type { ViewActions, ViewProps } from "./view";

const LOOK_MS = 1000;

function Doubt({ item, place, onConfirm }: { item: Unconfirmed; place: number; onConfirm(): void }) {
  return (
    <div class="todo-doubt" role="alert" data-tone="attention">
      <ShieldQuestionMark />
      <p>{t("workspace.todo.doubt")}</p>
      <SteadyButton place={`${place} ${item.id}`} onPress={onConfirm}>
        {t("workspace.todo.confirm")}
      </SteadyButton>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it */}
      <p class="prose" dir="auto" tabIndex={0}>
        {item.words}
      </p>
    </div>
  );
}

export function TodoView(props: ViewProps) {
  const { session, place } = props;
  const route = `sessions/${session.id}/todo`;
  const [todo, setTodo] = useState<Todo>();
  const [error, setError] = useState<string>();
  const [editor, setEditor] = useState<EditorHandle>();
  const shown = useRef<EditorHandle>();
  const lastEdit = useRef(Promise.resolve(true));
  const sending = useRef(false);
  const asked = useRef(0);

  /** A slow answer does not replace a later one. */
  async function take(answer: Promise<Todo>): Promise<Todo> {
    const turn = ++asked.current;
    const found = await answer;
    if (turn === asked.current) setTodo(found);
    setError(undefined);
    return found;
  }
  const look = () => take(request<Todo>("GET", route));
  useWatching(() => lastEdit.current.then(look).catch((failure: Error) => setError(failure.message)), LOOK_MS);

  /** One at a time. The backend edits the file on disk, so what was typed goes there first. */
  function onDisk(edit: () => Promise<Todo>): Promise<boolean> {
    const work = async () => {
      if (shown.current && !(await shown.current.save())) return;
      const { wait_line } = await edit();
      await shown.current?.reload();
      if (shown.current && wait_line) goToDraft(shown.current.view, wait_line, true);
    };
    lastEdit.current = lastEdit.current.then(() => attempt(work()));
    return lastEdit.current;
  }

  const toWait = () => onDisk(() => take(post<Todo>(`${route}/wait`)));

  async function send() {
    if (sending.current) return;
    sending.current = true;
    await onDisk(async () => {
      const { at } = await post<Note>(`${route}/send`);
      showToast({ text: at ? t("workspace.todo.scheduled", { time: moment(at) }) : t("workspace.todo.sent") });
      return look();
    });
    sending.current = false;
  }

  const confirm = (id: string) => attempt(take(post<Todo>(`${route}/confirm`, { id }))).then(refocus);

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

  if (!todo) return error ? <Message register={props.register} icon={FileWarning} text={error} /> : null;
  // Once open, the editor stays: it may hold the only copy of a file that was deleted.
  if (!todo.exists && !editor) {
    return (
      <Offer
        register={props.register}
        icon={ListTodo}
        text={t("workspace.todo.none", { keys: KEYS.send })}
        action={t("workspace.todo.create")}
        onAccept={toWait}
      />
    );
  }
  return (
    <div class="todo-view">
      {todo.unconfirmed.map((item, index) => (
        <Doubt key={item.id} item={item} place={index} onConfirm={() => confirm(item.id)} />
      ))}
      {todo.exists && todo.wait_line === null && (
        <Notice tone="neutral" icon={ListPlus} title={t("workspace.todo.no_wait")}>
          <Button onClick={() => toWait().then(refocus)}>{t("workspace.todo.add_wait")}</Button>
        </Notice>
      )}
      <Editor {...props} path={todo.path} extensions={[waitMark]} register={register} onReady={onReady} />
    </div>
  );
}
