import { computed, signal } from "@preact/signals";
import { showToast, t, type Where } from "@/base";
import { notesApi } from "../api";
import { isOwnFile, unquoted } from "./attachments";

/** The files that are on their way into one text. It belongs to the text, since a box goes with a switch of tabs. */
export class Uploads {
  private readonly underWay = signal(0);
  private last: Promise<unknown> = Promise.resolve();
  readonly busy = computed(() => this.underWay.value > 0);
  /** Why a file is missing. It stops the next attempt to hand the text in. */
  private readonly failure = signal<string | null>(null);
  /** The failure has stopped one. */
  private readonly refused = signal(false);
  /** The attempt that waits. */
  readonly waiting = signal<symbol | null>(null);
  /** How many boxes on the page show the failure. */
  boxes = 0;

  /** Lines for the user's own files, which stand in the text by their paths here. */
  private readonly uncopied = new Set<string>();

  isUncopied(path: string): boolean {
    return [...this.uncopied].some((line) => unquoted(line) === path);
  }

  /** The line for a file that the user has attached. Another machine gets only a copy that thenq keeps. */
  async lineFor(machine: Where, quoted: string): Promise<string> {
    if (isOwnFile(unquoted(quoted))) return quoted;
    if (machine) return (await notesApi.copyFile(unquoted(quoted))).quoted;
    this.uncopied.add(quoted);
    return quoted;
  }

  /** For a text that has come to be for another machine. Only what the user has attached is copied, whatever else it names. */
  copyFor(machine: string, read: () => string, write: (text: string) => void): void {
    for (const line of read()
      .split("\n")
      .filter((each) => this.uncopied.has(each))) {
      this.add(async () => {
        const copy = await this.lineFor(machine, line);
        write(
          read()
            .split("\n")
            .map((each) => (each === line ? copy : each))
            .join("\n"),
        );
      });
    }
  }

  get problem(): string | null {
    const reason = this.failure.value;
    return reason === null ? null : t(this.refused.value ? "attach.refused" : "attach.failed", { reason });
  }

  /** One after another, so that the paths keep their order. */
  add(upload: () => Promise<unknown>): void {
    if (!this.busy.value) this.forgetFailure();
    this.underWay.value++;
    this.last = this.last
      .then(upload)
      .catch((error: Error) => {
        this.failure.value = error.message;
        this.tellIfUnseen();
      })
      .finally(() => this.underWay.value--);
  }

  /** Waits for the files, and says whether the text may be handed in. Read the text only afterwards. */
  async arrived(): Promise<boolean> {
    if (this.busy.value) {
      const mine = Symbol();
      this.waiting.value = mine;
      while (this.busy.value) await this.last;
      if (this.waiting.value !== mine) return false;
      this.waiting.value = null;
    } else if (this.refused.value) this.forgetFailure();
    this.refused.value = this.failure.value !== null;
    this.tellIfUnseen();
    return !this.refused.value;
  }

  /** What is typed during the wait may be half a word, or the next note. */
  noticeTyping(): void {
    if (!this.waiting.value) return;
    this.waiting.value = null;
    showToast({ text: t("attach.typed_on") });
  }

  forgetFailure(): void {
    this.failure.value = null;
    this.refused.value = false;
  }

  private tellIfUnseen(): void {
    if (this.problem && this.boxes === 0) showToast({ text: this.problem, failed: true });
  }
}
