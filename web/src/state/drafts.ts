import { effect, signal, untracked } from "@preact/signals";
import { api } from "../api";
import { t } from "../catalog";
import { IDEABOX, loaded, tabs } from "./store";
import { readStored, storedKeys, writeStored } from "./stored";
import { showToast } from "./toasts";

const PREFIX = "draft:";
const drafts = new Map<string, Draft>();
const joined = (...texts: string[]) => texts.filter((text) => text.trim()).join("\n");

/** The id of a note that was added on this page and has not been scrolled into view yet. */
export const justAdded = signal<string | null>(null);

/** What stands in one tab's note box. */
class Draft {
  readonly text = signal("");
  readonly command = signal(false);
  readonly error = signal<string | null>(null);
  /** Texts that left the box and that the backend has not confirmed. They stay in storage until it does. */
  private unsaved: string[] = [];
  private lastRequest: Promise<unknown> = Promise.resolve();

  constructor(private readonly tab: string) {
    this.text.value = readStored(PREFIX + tab, "");
  }

  get looksLikeCommand(): boolean {
    return /^\s*[/!]/.test(this.text.value);
  }

  write(text: string): void {
    this.text.value = text;
    this.error.value = null;
    if (!this.looksLikeCommand) this.command.value = false;
    this.store();
  }

  append(text: string): void {
    this.write(joined(this.text.value, text));
  }

  /** Empties the box at once, so the next note can be typed. A failure puts the text back. */
  async submit(send: boolean): Promise<void> {
    const text = this.text.value;
    if (!text.trim()) return;
    const note = { text, send, command: this.command.value, session: this.tab === IDEABOX ? null : this.tab };
    this.unsaved.push(text);
    this.write("");
    // One at a time, so that quick notes keep their order.
    const request = this.lastRequest.then(() => api.add(note));
    this.lastRequest = request.catch(() => {});
    try {
      justAdded.value = (await request).id;
    } catch (error) {
      const alone = !this.text.value;
      this.text.value = joined(text, this.text.value);
      this.command.value = alone && note.command;
      this.error.value = (error as Error).message;
    }
    this.unsaved.shift();
    this.store();
  }

  private store(): void {
    writeStored(PREFIX + this.tab, joined(...this.unsaved, this.text.value) || null);
  }
}

export function draftOf(tab: string): Draft {
  const draft = drafts.get(tab) ?? untracked(() => new Draft(tab));
  drafts.set(tab, draft);
  return draft;
}

/** Half-written text of a tab that went away moves to the ideabox's note box. */
export function rescueDrafts(): void {
  effect(() => {
    if (!loaded.value) return;
    // Read before the loop, so that the effect follows the tabs even while there is no draft.
    const present = tabs.value;
    const known = new Set([...drafts.keys(), ...storedKeys(PREFIX).map((key) => key.slice(PREFIX.length))]);
    for (const tab of known) {
      if (present.includes(tab)) continue;
      const text = draftOf(tab).text.value;
      if (!text) continue;
      untracked(() => {
        draftOf(IDEABOX).append(text);
        draftOf(tab).write("");
        showToast({ text: t("toast.draft_rescued") });
      });
    }
  });
}
