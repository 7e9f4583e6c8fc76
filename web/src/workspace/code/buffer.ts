// One text for each open file, whichever panes and sessions show it.
import { Annotation, ChangeSet, type EditorState, Text, Transaction } from "@codemirror/state";
import type { EditorView, ViewUpdate } from "@codemirror/view";
import { signal } from "@preact/signals";
import type { CodeFile } from "../../api.gen";
import { t } from "../../catalog";
import { attempt, showToast } from "../../state/toasts";
import { type Address, codeApi } from "./api";
import { changesBetween, merged, type Side } from "./merge";
import { keepUnsaved, recallUnsaved } from "./unsaved";

const KEEP_MS = 300;
const MAX_IDLE_BUFFERS = 20;
const relayed = Annotation.define<boolean>();
const buffers = new Map<string, Buffer>();
const textOf = (text: string) => Text.of(text.split("\n"));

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
  private lastJob: Promise<unknown> = Promise.resolve();
  private keepTimer?: number;

  constructor(file: CodeFile) {
    const [base, changes] = recallUnsaved(file.id) ?? [file.text ?? "", []];
    this.file = signal(file);
    this.base = textOf(base);
    this.doc = ChangeSet.of(changes, this.base.length).apply(this.base);
    this.take(file);
  }

  /** Passes what was typed in one view on to the others. */
  follow(update: ViewUpdate): void {
    for (const transaction of update.transactions) {
      if (transaction.docChanged && !transaction.annotation(relayed)) this.apply(transaction.changes, update.view);
    }
  }

  refresh(address: Address): Promise<void> {
    return this.inTurn(() => this.look(address));
  }

  /** Says whether the text is on disk. */
  async save(address: Address): Promise<boolean> {
    const work = this.inTurn(async () => {
      await this.look(address);
      const { version } = this.file.value;
      await this.write(address).catch(async (error) => {
        await this.look(address);
        if (this.file.value.version === version) throw error;
        await this.write(address);
      });
    });
    return (await attempt(work)) && this.conflict.value === null;
  }

  resolve(side: Side, view: EditorView): void {
    const theirs = this.conflict.value;
    if (theirs === null) return;
    const text = merged(this.doc.toString(), this.base.toString(), theirs, side) ?? theirs;
    this.rebase(theirs);
    this.edit(text, view);
  }

  discard(view: EditorView): void {
    if (this.conflict.value !== null) this.rebase(this.conflict.value);
    this.edit(this.base.toString(), view);
  }

  keep(): void {
    if (this.keepTimer === undefined) return;
    clearTimeout(this.keepTimer);
    this.keepTimer = undefined;
    keepUnsaved(this.file.value.id, this.base.toString(), this.doc.toString());
  }

  /** One request at a time, so that an old answer never follows a newer one. */
  private inTurn(job: () => Promise<void>): Promise<void> {
    const done = this.lastJob.then(job);
    this.lastJob = done.catch(() => {});
    return done;
  }

  private async look(address: Address): Promise<void> {
    const known = this.file.value;
    const file = await codeApi.read(address, known.version);
    if (file.version !== known.version || file.read_only !== known.read_only) this.take(file);
  }

  private async write(address: Address): Promise<void> {
    const { version } = this.file.value;
    if (this.conflict.value !== null || (version && !this.dirty.value)) return;
    const text = this.doc.toString();
    this.file.value = await codeApi.save(address, text, version);
    this.deleted.value = false;
    this.rebase(text);
    this.keep();
  }

  private take(file: CodeFile): void {
    this.file.value = file;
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
    this.apply(ChangeSet.of(changesBetween(mine, text), mine.length));
    this.rebase(theirs);
    if (text !== theirs && text !== mine) showToast({ text: t("code.merged", { name }) });
  }

  private rebase(text: string): void {
    this.base = textOf(text);
    this.conflict.value = null;
    this.changed();
  }

  /** As if typed in this view, so that it can be undone there. */
  private edit(text: string, view: EditorView): void {
    view.dispatch({ changes: changesBetween(this.doc.toString(), text), userEvent: "replace" });
    view.focus();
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
    this.keepTimer ??= setTimeout(() => this.keep(), KEEP_MS);
  }
}

export async function openBuffer(address: Address): Promise<Buffer> {
  const file = await codeApi.read(address);
  const buffer = buffers.get(file.id) ?? new Buffer(file);
  buffers.delete(file.id);
  const idle = [...buffers].filter(([, other]) => other.views.size === 0 && !other.dirty.value);
  for (const [id] of idle.slice(0, -MAX_IDLE_BUFFERS)) buffers.delete(id);
  buffers.set(file.id, buffer);
  if (buffer.file.value.version !== file.version) await buffer.refresh(address);
  return buffer;
}

addEventListener("pagehide", () => {
  for (const buffer of buffers.values()) buffer.keep();
});
