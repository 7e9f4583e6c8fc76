import { historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { FileWarning, GitMerge, ListTree, MessageSquarePlus, Search, Undo2 } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { attempt, memoryLoaded, t } from "@/base";
import { sourceOf } from "@/review/citation";
import { Button, Notice } from "@/ui";
import { bound, goTo } from "@/ui/code/codeText";
import { showFile } from "../actions";
import { workspaceApi } from "../api";
import { pickFile } from "../files/filePicker";
import { markRecent } from "../files/recent";
import { Placeholder } from "../Placeholder";
import { layoutOf } from "../state";
import { usePolling } from "../usePolling";
import { GLOBAL_TODO, type ViewProps } from "../view";
import { type Buffer, ElsewhereError, openBuffer } from "./buffer";
import { basics, movesOf, openView } from "./editorSetup";
import { searchLines, showOutline } from "./jumps";
import { isProse, languageOf } from "./languages";
import { conflictStart, type Side } from "./merge";
import { noteAbout, selectedLines } from "./selectionNote";

const POLL_MS = 1000;
const INDENT_SAMPLE = 20_000;

export interface EditorHandle {
  view: EditorView;
  /** Says whether the text is on disk. If not, the user has been told why. */
  save(): Promise<boolean>;
  /** Takes in what is on disk now. Unsaved edits are merged. */
  reload(): Promise<void>;
}

interface Props extends ViewProps {
  path: string;
  /** They come before the editor's own, and are read once. */
  extensions?: Extension[];
  onReady?(editor: EditorHandle): void;
}

interface Opened {
  buffer: Buffer;
  language: Extension;
  /** Its path for this session's agent. */
  cited: string;
}

export function Editor(props: Props) {
  // Unsaved edits of an earlier page are in the memory.
  return memoryLoaded.value ? <WatchedFile key={`${props.session.id}/${props.path}`} {...props} /> : null;
}

function WatchedFile(props: Props) {
  const { session, path } = props;
  const opened = useRef<Opened>();
  const [{ error }, setStatus] = useState<{ error?: string; seen?: Opened }>({});

  async function poll(): Promise<Opened> {
    const address = { session: session.id, path };
    const known = opened.current;
    try {
      if (known) {
        const { cited } = await known.buffer.refresh(address);
        return cited === known.cited ? known : { ...known, cited };
      }
    } catch (failure) {
      // Unsaved edits stay with the file that they were made in.
      if (!(failure instanceof ElsewhereError)) throw failure;
    }
    const [file, language] = await Promise.all([
      workspaceApi.read(address),
      languageOf(path === GLOBAL_TODO ? "md" : path),
    ]);
    return { buffer: await openBuffer(address, file), language, cited: file.cited };
  }

  usePolling(async () => {
    try {
      const seen = await poll();
      opened.current = seen;
      setStatus((status) => (status.seen === seen ? status : { seen }));
    } catch (failure) {
      setStatus({ error: (failure as Error).message });
    }
  }, POLL_MS);

  const buffer = opened.current?.buffer;
  const problem = buffer?.file.value.problem;
  const message = error ?? (problem ? t(`code.${problem}`, { name: path }) : undefined);
  if (opened.current && (!problem || buffer?.dirty.value))
    return <OpenFile key={buffer?.file.value.id} {...props} {...opened.current} error={message} />;
  return message ? <Placeholder register={props.register} icon={FileWarning} text={message} /> : null;
}

function OpenFile(props: Props & Opened & { error?: string }) {
  const { session, path, buffer, cited, error } = props;
  const { read_only, version } = buffer.file.value;
  const name = path === GLOBAL_TODO ? buffer.file.value.name : path;
  const address = { session: session.id, path };
  const host = useRef<HTMLDivElement>(null);
  const shown = useRef<EditorView>();
  // The keys are bound once.
  const source = useRef(cited);
  source.current = cited;
  const access = useMemo(() => new Compartment(), []);
  const inView = (action: (view: EditorView) => void) => () => shown.current && action(shown.current);

  const save = () => buffer.save(address);
  const resolve = (side: Side) =>
    inView((view) => {
      buffer.resolve(side);
      view.focus();
      if (side === "both") goTo(view, view.state.doc.toString().indexOf(conflictStart()));
    });
  const note = inView(({ state }) => {
    const [first, last] = selectedLines(state);
    noteAbout(session.id, {
      source: sourceOf(source.current, first, last),
      lines: [...state.doc.iterLines(first, last + 1)],
    });
  });
  const discard = inView((view) => {
    buffer.discard();
    view.focus();
  });
  const moveEdits = () =>
    pickFile(session, [], async (target) => {
      if (await attempt(buffer.moveEdits({ session: session.id, path: target })))
        showFile(session.id, layoutOf(session.id).focused, target);
    });

  useLayoutEffect(() => {
    const { doc } = buffer;
    const view = openView(host.current, props.place, path, doc, [
      EditorView.updateListener.of((update) => buffer.follow(update)),
      props.extensions ?? [],
      keymap.of([bound("Mod-s", save), bound("Mod-f", inView(searchLines)), indentWithTab, ...historyKeymap]),
      props.language,
      basics(t("code.editor", { name })),
      buffer.history(),
      lineNumbers(),
      bracketMatching(),
      indentOnInput(),
      indentUnit.of(/^(\t| {4}| {2})(?=\S)/m.exec(doc.sliceString(0, INDENT_SAMPLE))?.[0] ?? "  "),
      isProse(name) ? EditorView.lineWrapping : [],
      access.of([]),
    ]);
    shown.current = view;
    buffer.views.add(view);
    if (path !== GLOBAL_TODO) markRecent(session, path);
    const reload = async () => void (await attempt(buffer.refresh(address)));
    const jumps = { searchLines: inView(searchLines), outline: inView(showOutline) };
    props.register({ ...movesOf(view), ...jumps, save, reload, send: note });
    props.onReady?.({ view, save, reload });
    return () => {
      props.register(null);
      shown.current = undefined;
      buffer.views.delete(view);
      buffer.lastState = view.state;
      view.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    shown.current?.dispatch({ effects: access.reconfigure(EditorState.readOnly.of(read_only)) });
  }, [read_only]);

  const dirty = buffer.dirty.value;
  const state = dirty ? t("code.unsaved") : read_only ? t("code.read_only") : version ? "" : t("code.new");
  return (
    <div class="code-view column">
      {error && <Notice tone="danger" icon={FileWarning} title={error} />}
      {buffer.deleted.value && (
        <Notice icon={FileWarning} title={t("code.deleted")}>
          {dirty && <Button onClick={moveEdits}>{t("code.move_edits")}</Button>}
        </Notice>
      )}
      {buffer.conflict.value !== null && (
        <Notice icon={GitMerge} role="alert" title={t("code.conflict")}>
          <Button local onClick={resolve("mine")}>
            {t("code.keep_mine")}
          </Button>
          <Button local onClick={resolve("theirs")}>
            {t("code.take_theirs")}
          </Button>
          <Button local onClick={resolve("both")}>
            {t("code.keep_both")}
          </Button>
        </Notice>
      )}
      <div class="code-text" ref={host} />
      <div class="code-bar">
        <p class="ellipsis" role="status" data-tone={dirty ? "attention" : "neutral"}>
          {state}
        </p>
        {(dirty || !version) && (
          <Button look="quiet" onClick={() => save().then(inView((view) => view.focus()))}>
            {t("code.save")}
          </Button>
        )}
        {dirty && <Button local icon={Undo2} label={t("code.discard")} onClick={discard} />}
        <Button local icon={Search} label={t("code.search_lines")} onClick={inView(searchLines)} />
        <Button local icon={ListTree} label={t("code.outline")} onClick={inView(showOutline)} />
        <Button icon={MessageSquarePlus} label={t("code.note")} onClick={note} />
      </div>
    </div>
  );
}
