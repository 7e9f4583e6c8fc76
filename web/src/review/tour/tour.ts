// The notes of one sitting. None leaves the list or changes its place, whatever becomes of it.

import { batch, signal } from "@preact/signals";
import type { Note } from "@/api.gen";

export type Kind = "passed" | "failed" | "unverified" | "unfinished";

export const kindOf = ({ status, verdict }: Note): Kind => verdict ?? (status === "done" ? "unverified" : "unfinished");

const endOf = ({ ended_at }: Note) => (ended_at ? Date.parse(ended_at) : Number.MAX_SAFE_INTEGER);
/** The result of another try has not been dealt with. */
const resultOf = ({ id, ended_at }: Note) => `${id} ${ended_at}`;

export class Tour {
  readonly notes = signal<Note[]>([]);
  /** Null at the end. */
  readonly current = signal<string | null>(null);
  private readonly settled = signal<string[]>([]);

  get index(): number {
    const index = this.notes.value.findIndex(({ id }) => id === this.current.value);
    return index < 0 ? this.notes.value.length : index;
  }

  get open(): Note[] {
    return this.notes.value.filter((note) => !this.isSettled(note));
  }

  isSettled(note: Note): boolean {
    return this.settled.value.includes(resultOf(note));
  }

  /** Newest first, as results come. Those that are not in the list go to its end, oldest first. */
  add(found: Note[]): void {
    const latest = new Map(found.map((note) => [note.id, note]));
    // The review of the current one is the better source, and an older answer must not take back a decision.
    const known = this.notes.value.map((note) =>
      note.id === this.current.value || resultOf(note) === resultOf(latest.get(note.id) ?? note)
        ? note
        : (latest.get(note.id) ?? note),
    );
    for (const { id } of known) latest.delete(id);
    this.notes.value = [...known, ...[...latest.values()].reverse().sort((a, b) => endOf(a) - endOf(b))];
  }

  /** Only a list of results names the session and renders the message. */
  update(now: Note): void {
    this.notes.value = this.notes.peek().map((note) =>
      note.id === now.id
        ? {
            ...now,
            session_label: now.session_label ?? note.session_label,
            result_html: now.result && (now.result_html ?? note.result_html),
          }
        : note,
    );
  }

  settle(now: Note): void {
    batch(() => {
      this.update(now);
      this.settled.value = [...this.settled.value, resultOf(now)];
    });
  }

  step(way: 1 | -1): void {
    this.current.value = this.notes.value[Math.max(this.index + way, 0)]?.id ?? null;
  }

  /** To the next that is still open, also one that was passed over. */
  goOn(): void {
    const later = this.notes.value.slice(this.index + 1).find((note) => !this.isSettled(note));
    this.current.value = (later ?? this.open[0])?.id ?? null;
  }
}
