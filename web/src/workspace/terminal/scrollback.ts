// Scrolling shows a copy of tmux's history over the live screen. Copy mode would scroll the user's own terminal too.

import { signal } from "@preact/signals";
import { attempt, get, t } from "@/base";
import type { Place } from "../view";
import { Surface } from "./surface";

const KEPT_ROWS = 30_000;
const PLACE = "scrollback";
const HIDE_CURSOR = "\x1b[?25l";

export class Scrollback {
  readonly shown = signal(false);
  surface: Surface | null = null;
  /** While the copy loads: how far the user has scrolled meanwhile. */
  private loading: { lines: number } | null = null;

  constructor(
    private readonly host: HTMLElement,
    private readonly live: Surface,
    private readonly path: string,
    private readonly place: Place,
    private readonly equip: (surface: Surface) => void,
  ) {}

  scrollBy(lines: number): void {
    if (this.loading) this.loading.lines += lines;
    else if (this.surface) this.surface.terminal.scrollLines(lines);
    else if (lines < 0) attempt(this.open(lines));
  }

  /** Go back to where the user was when the view last went. */
  resume(): void {
    const line = this.place.get<number | null>(PLACE);
    if (typeof line === "number" && !this.surface && !this.loading) attempt(this.open(0, line));
  }

  close(): void {
    if (!this.surface && !this.loading) return;
    this.place.set(PLACE, null);
    if (this.host.contains(document.activeElement)) this.live.terminal.focus();
    this.dispose();
  }

  dispose(): void {
    const { surface } = this;
    this.surface = this.loading = null;
    this.shown.value = false;
    surface?.terminal.element?.remove();
    // It may be in the middle of one of its own events.
    setTimeout(() => surface?.dispose());
  }

  /** The same grid as the live screen, so that nothing jumps. */
  layOut(): void {
    const { cols, rows, options } = this.live.terminal;
    const room = this.surface?.roomAt(options.fontSize ?? 0);
    this.surface?.terminal.resize(cols, Math.min(rows, room?.rows ?? rows));
  }

  private async open(lines: number, line?: number): Promise<void> {
    const loading = { lines };
    this.loading = loading;
    const { text, skipped } = await get<{ text: string; skipped: number }>(this.path).catch((error) => {
      this.close();
      throw error;
    });
    if (this.loading !== loading) return;
    const surface = new Surface(this.host, t("terminal.scrollback"), { scrollback: KEPT_ROWS, convertEol: true });
    const { terminal } = surface;
    this.surface = surface;
    this.layOut();
    await new Promise<void>((written) => terminal.write(HIDE_CURSOR + text, written));
    // Its scroll bar learns of the lines only with the next frame.
    await new Promise(requestAnimationFrame);
    if (this.loading !== loading) return;
    this.loading = null;
    const buffer = terminal.buffer.active;
    const top = Math.max(0, (line === undefined ? buffer.baseY : line - skipped) + loading.lines);
    if (top >= buffer.baseY) return this.close();
    terminal.scrollToLine(top);
    this.place.set(PLACE, skipped + top);
    terminal.onScroll((row) => (row >= buffer.baseY ? this.close() : this.place.set(PLACE, skipped + row)));
    this.equip(surface);
    this.shown.value = true;
  }
}
