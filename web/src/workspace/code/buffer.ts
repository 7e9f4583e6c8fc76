// One text for each open file, whichever panes and sessions show it.

import { history, historyField } from "@codemirror/commands";
import {
  Annotation,
  ChangeSet,
  Compartment,
  type EditorState,
  type Extension,
  Text,
  Transaction,
} from "@codemirror/state";
import type { EditorView, ViewUpdate } from "@codemirror/view";
import { signal } from "@preact/signals";
import type { CodeFile, FileForm } from "@/api.gen";
import { attempt, showToast, t } from "@/base";
import { type Address, workspaceApi } from "../api";
import { listedAs, listUnsaved, type UnsavedFile } from "../unsavedFiles";
import { changesBetween, merged, type Side } from "./merge";
import { gainsMessage } from "./messageLog";
import { keepUnsaved, recallUnsaved } from "./unsaved";

const KEEP_MS = 300;
const MAX_IDLE_BUFFERS = 20;
const relayed = Annotation.define<boolean>();
const buffers = new Map<string, Buffer>();
const textOf = (text: string) => Text.of(text.split("\n"));
const undoable = new Compartment();

/** The path leads to another file now, as when the agent has entered a worktree. */
export class ElsewhereError extends Error {}

export class Buffer {
  readonly views = new Set<EditorView>();
  /** As last seen on disk. */
  readonly file;
  readonly dirty = signal(false);
  /** The text on disk, while it cannot be merged without asking. */
  readonly conflict = signal<string | null>(null);
  readonly deleted = signal(false);
  doc: Text;
  /** Of the last view that closed, for its undo history. */
  lastState?: EditorState;
  /** What the edits were made from. */
  private base: Text;
  /** As last seen, for when the file is gone. */
  private form: FileForm | null;
  private lastJob: Promise<unknown> = Promise.resolve();
  private keepTimer?: number;

  constructor(
    file: CodeFile,
    /** Where it was last opened. */
    private address: Address,
  ) {
    const [base, changes] = recallUnsaved(file.id) ?? [file.text ?? "", []];
    this.file = signal(file);
    this.form = listedAs(file.id)?.file.form ?? null;
    this.base = textOf(base);
    this.doc = ChangeSet.of(changes, this.base.length).apply(this.base);
    this.take(file);
  }

  /** For a new view. It goes on from the last one's, unless the text has changed since. */
  history(): Extension {
    const { lastState } = this;
    const earlier = lastState?.doc.eq(this.doc) ? historyField.init(() => lastState.field(historyField)) : [];
    return undoable.of([history(), earlier]);
  }

  /** Passes what was typed in one view on to the others. */
  follow(update: ViewUpdate): void {
    for (const transaction of update.transactions) {
      if (transaction.docChanged && !transaction.annotation(relayed)) this.apply(transaction.changes, update.view);
    }
  }

  refresh(address: Address): Promise<CodeFile> {
    return this.inTurn(() => this.read(address));
  }

  /** Says whether the text is on disk. */
  async save(address: Address): Promise<boolean> {
    const work = this.inTurn(async () => {
      await this.read(address);
      const { version } = this.file.value;
      await this.write(address).catch(async (error) => {
        await this.read(address);
        if (this.file.value.version === version) throw error;
        await this.write(address);
      });
    });
    return (await attempt(work)) && this.conflict.value === null;
  }

  resolve(side: Side): void {
    const theirs = this.conflict.value;
    if (theirs === null) return;
    const [mine, base] = [this.doc.toString(), this.base.toString()];
    // The disk's other changes are not the user's to undo, so they come in first, by themselves.
    this.takeIn(merged(mine, base, theirs, "mine") ?? mine, theirs);
    this.edit(merged(mine, base, theirs, side) ?? theirs);
  }

  discard(): void {
    this.resolve("mine");
    const [base, text] = [this.base.toString(), this.doc.toString()];
    this.edit(base);
    showToast({ text: t("code.discarded"), undo: async () => this.adopt(base, text) });
  }

  /** For a file that was renamed under its edits. */
  async moveEdits(address: Address): Promise<void> {
    const target = await openBuffer(address, await workspaceApi.read(address));
    const { problem, read_only } = target.file.value;
    if (target === this) return;
    if (problem || read_only)
      throw new Error(t(problem ? `code.${problem}` : "code.read_only", { name: address.path }));
    target.adopt(this.base.toString(), this.doc.toString());
    target.keep();
    this.edit(this.base.toString());
  }

  /** Among the unsaved files, if it is one. */
  list(address: Address): void {
    this.address = address;
    const file = { ...this.file.value, text: null, version: "", form: this.form };
    listUnsaved(file.id, this.dirty.value ? { address, file } : null);
  }

  keep(): void {
    if (this.keepTimer === undefined) return;
    clearTimeout(this.keepTimer);
    this.keepTimer = undefined;
    keepUnsaved(this.file.value.id, this.base.toString(), this.doc.toString());
  }

  /** One request at a time, so that an old answer never follows a newer one. */
  private inTurn<T>(job: () => Promise<T>): Promise<T> {
    const done = this.lastJob.then(job);
    this.lastJob = done.catch(() => {});
    return done;
  }

  private async read(address: Address): Promise<CodeFile> {
    const known = this.file.value;
    const file = await workspaceApi.read(address, known.version);
    if (file.id !== known.id) throw new ElsewhereError(t("code.elsewhere", { name: known.place }));
    this.form = file.form ?? this.form;
    if (file.version !== known.version || file.read_only !== known.read_only) this.take(file);
    return file;
  }

  private async write(address: Address): Promise<void> {
    const { version } = this.file.value;
    if (this.conflict.value !== null || (version && !this.dirty.value)) return;
    const text = this.doc.toString();
    this.file.value = await workspaceApi.save(address, text, version, this.form);
    this.deleted.value = false;
    this.rebase(text);
    this.keep();
  }

  private take(file: CodeFile): void {
    this.file.value = file;
    this.form = file.form ?? this.form;
    this.deleted.value = !file.version && this.base.length > 0;
    if (!file.version) this.conflict.value = null;
    else if (file.text !== null) this.merge(file.text, file.name);
    this.changed();
  }

  private merge(theirs: string, name: string): void {
    const [mine, base] = [this.doc.toString(), this.base.toString()];
    const text = mine === base ? theirs : merged(mine, base, theirs);
    if (text === null) {
      this.conflict.value = theirs;
      return;
    }
    this.takeIn(text, theirs);
    if (text !== theirs && text !== mine) showToast({ text: t("code.merged", { name }) });
  }

  /** `text` is `theirs` with the user's edits. */
  private takeIn(text: string, theirs: string): void {
    // What was typed as a draft is a part of the log now.
    if (gainsMessage(this.base.toString(), theirs)) this.forgetHistory();
    this.apply(this.changesTo(text));
    this.rebase(theirs);
  }

  private forgetHistory(): void {
    this.lastState = undefined;
    for (const view of this.views) {
      view.dispatch({ effects: undoable.reconfigure([]) });
      view.dispatch({ effects: undoable.reconfigure(history()) });
    }
  }

  /** The edits that made `text` of `base`. Where they clash with what is here, both stay. */
  private adopt(base: string, text: string): void {
    this.edit(merged(text, base, this.doc.toString(), "both") ?? text);
  }

  private rebase(text: string): void {
    this.base = textOf(text);
    this.conflict.value = null;
    this.changed();
  }

  /** As if typed in the view that is in use, so that it can be undone there. */
  private edit(text: string): void {
    const views = [...this.views];
    const view = views.find(({ dom }) => dom.closest("[data-in-use=true]")) ?? views[0];
    if (view) view.dispatch({ changes: this.changesTo(text), userEvent: "replace" });
    else this.apply(this.changesTo(text));
  }

  private changesTo(text: string): ChangeSet {
    return ChangeSet.of(changesBetween(this.doc.toString(), text), this.doc.length);
  }

  private apply(changes: ChangeSet, origin?: EditorView): void {
    if (changes.empty) return;
    this.doc = changes.apply(this.doc);
    const annotations = [relayed.of(true), Transaction.addToHistory.of(false)];
    for (const view of this.views) if (view !== origin) view.dispatch({ changes, annotations, filter: false });
    this.changed();
  }

  private changed(): void {
    this.dirty.value = !this.doc.eq(this.base);
    this.list(this.address);
    this.keepTimer ??= window.setTimeout(() => this.keep(), KEEP_MS);
  }
}

/** `file` has just been read at this address. */
export async function openBuffer(address: Address, file: CodeFile): Promise<Buffer> {
  const buffer = buffers.get(file.id) ?? new Buffer(file, address);
  buffer.list(address);
  buffers.delete(file.id);
  const idle = [...buffers].filter(([, other]) => other.views.size === 0 && !other.dirty.value);
  for (const [id] of idle.slice(0, -MAX_IDLE_BUFFERS)) buffers.delete(id);
  buffers.set(file.id, buffer);
  if (buffer.file.value.version !== file.version) await buffer.refresh(address);
  return buffer;
}

/** Without asking the backend, since no session may lead to the file any more. */
export function listedBuffer({ address, file }: UnsavedFile): Buffer {
  const buffer = buffers.get(file.id) ?? new Buffer(file, address);
  buffers.set(file.id, buffer);
  return buffer;
}

addEventListener("pagehide", () => {
  for (const buffer of buffers.values()) buffer.keep();
});
