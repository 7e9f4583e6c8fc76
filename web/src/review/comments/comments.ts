// Comments on the lines of one note's diff. They are kept like a draft until they have become a note.

import { signal } from "@preact/signals";
import { keep, recall, t, type Where } from "@/base";
import { newNoteId, notesApi } from "@/notes/api";
import { COMMENTS } from "@/notes/results/reviewing";
import { takenFrom } from "@/notes/textBox/attachments";
import { firstLine } from "@/notes/words";
import { type Citation, cite, quoted } from "../citation";
import { citationOf, isCode, type Row } from "../diff/diffRows";

export interface Comment extends Citation {
  path: string;
  /** As in its row. Both are 0 for the file as a whole. */
  line: number;
  oldLine: number;
  text: string;
}

interface Kept {
  /** Of the note that they become. It changes with them, so a repeated request adds nothing and an edit is not lost. */
  id: string;
  comments: Comment[];
}

/** A comment on a row that is no line of the file is about the whole file. */
export function commentOn(row: Row): Comment {
  const { source, lines } = citationOf(row.file, [row]);
  const { line, oldLine } = isCode(row) ? row : { line: 0, oldLine: 0 };
  return {
    source,
    lines: lines.map((text) => quoted([text])),
    path: row.file.path,
    line,
    oldLine,
    text: "",
  };
}

/** With the line's text, so that a comment never moves to another line when a retry changes the diff. */
export const placeOf = ({ source, lines }: Citation): string => [source, ...lines].join("\n");

export function followUp(noteText: string, comments: Comment[]): string {
  const ordered = [...comments].sort(
    (a, b) => a.path.localeCompare(b.path) || a.line - b.line || a.oldLine - b.oldLine,
  );
  const parts = ordered.map((comment) => `${cite(comment)}\n${comment.text.trim()}`);
  return [t("comments.lead", { note: firstLine(noteText) }), ...parts].join("\n\n");
}

export class Comments {
  /** Also those that are still empty. */
  readonly all = signal<Comment[]>([]);
  /** The place of the comment that is to take the focus. */
  readonly wanted = signal<string | null>(null);
  private id: string;

  /** Only once the page's memory has loaded. */
  constructor(private readonly note: string) {
    const kept = recall<Kept>(COMMENTS + note);
    this.id = kept?.id ?? newNoteId();
    this.all.value = kept?.comments ?? [];
  }

  get written(): Comment[] {
    return this.all.value.filter(({ text }) => text.trim());
  }

  at(place: string): Comment | undefined {
    return this.all.value.find((comment) => placeOf(comment) === place);
  }

  open(comment: Comment): void {
    if (!this.at(placeOf(comment))) this.set([...this.all.value, comment]);
    this.wanted.value = placeOf(comment);
  }

  write(place: string, text: string): void {
    this.set(this.all.value.map((comment) => (placeOf(comment) === place ? { ...comment, text } : comment)));
  }

  remove(place: string): void {
    this.set(this.all.value.filter((comment) => placeOf(comment) !== place));
  }

  /** To the ideabox without a session. What was typed meanwhile stays. */
  async send(noteText: string, session: string | null, machine: Where): Promise<void> {
    const sent = this.written;
    // Words that stay on disk without their id could be added twice after a crash.
    this.store(true);
    await notesApi.add({
      id: this.id,
      text: takenFrom(session === null ? machine : null, followUp(noteText, sent)),
      session,
      command: false,
      send: session !== null,
    });
    this.set(this.all.value.filter((comment) => !sent.includes(comment)));
  }

  private set(all: Comment[]): void {
    const before = JSON.stringify(this.written);
    this.all.value = all;
    if (JSON.stringify(this.written) === before) return;
    this.id = newNoteId();
    this.store(this.written.length === 0);
  }

  private store(urgent: boolean): void {
    const comments = this.written;
    keep(COMMENTS + this.note, comments.length > 0 ? ({ id: this.id, comments } satisfies Kept) : null, urgent);
  }
}

const byNote = new Map<string, Comments>();

/** One for each note, so that a request or an Undo that outlasts its review acts on what the next one shows. */
export function commentsOf(note: string): Comments {
  const comments = byNote.get(note) ?? new Comments(note);
  byNote.set(note, comments);
  return comments;
}
