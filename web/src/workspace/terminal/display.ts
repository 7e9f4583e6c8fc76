// A live terminal: its surface, its link to the backend, and its scrollback.

import { effect, signal } from "@preact/signals";
import { isChord, machineOf, route, t } from "@/base";
import type { Place } from "../view";
import { allowCopying, bytesOf, ignoreQueries, onPaste, ownAction } from "./input";
import { type Closed, type Fit, type Kind, Link, type Screen } from "./link";
import { Scrollback } from "./scrollback";
import { fontSize, Surface } from "./surface";

/** How far the font shrinks to show a larger screen whole. Past that, the screen scrolls. */
const MAX_SHRINK = 4;
const SMALLEST_FONT = 8;
const ROWS_UNDER_CURSOR = 4;
const RESIZE_MS = 60;
const RESET = "\x1bc";
const ALT_ENTER = "\x1b\r";

export class Display {
  readonly screen = signal<Screen | null>(null);
  readonly closed = signal<Closed | null>(null);
  /** The user wants the window fitted to this pane, though their own terminal shows it too. */
  readonly insist = signal(false);
  /** What a program on another machine wants on the clipboard. It gets there only by the user's click. */
  readonly offered = signal<string | null>(null);
  readonly live: Surface;
  readonly scrollback: Scrollback;
  private link: Link | null = null;
  private room = { columns: 80, rows: 24 };
  private cursorRow = -1;
  private readonly gone = new AbortController();

  constructor(
    stage: HTMLElement,
    private readonly session: string,
    private readonly kind: Kind,
    place: Place,
  ) {
    const [liveHost, copyHost] = stage.children as unknown as [HTMLElement, HTMLElement];
    this.live = new Surface(liveHost, t(`terminal.${kind}`), { scrollback: 0 });
    const path = route`sessions/${session}/scrollback/${kind}`;
    this.scrollback = new Scrollback(copyHost, this.live, path, place, (copy) => this.takeKeys(copy));

    const { terminal } = this.live;
    ignoreQueries(terminal);
    allowCopying(terminal, async (text) => {
      if (machineOf(session)) this.offered.value = text;
      else await navigator.clipboard.writeText(text);
    });
    this.takeKeys(this.live);
    terminal.onBinary((data) => this.link?.type(bytesOf(data)));
    terminal.onRender(() => this.followCursor());

    const { signal } = this.gone;
    const paste = (event: ClipboardEvent) => onPaste(terminal, event);
    stage.addEventListener("paste", paste, { capture: true, signal });
    liveHost.addEventListener("wheel", (event) => this.onWheel(event), { capture: true, passive: true, signal });

    let timer = 0;
    const sizeWatch = new ResizeObserver(() => {
      clearTimeout(timer);
      timer = window.setTimeout(() => this.layOut(), RESIZE_MS);
    });
    sizeWatch.observe(stage);
    // It reads the font size, `screen` and `insist`.
    const stopLayingOut = effect(() => this.layOut());
    signal.onabort = () => {
      clearTimeout(timer);
      sizeWatch.disconnect();
      stopLayingOut();
    };
  }

  /** The terminal that the user sees. */
  get front() {
    return ((this.scrollback.shown.peek() && this.scrollback.surface) || this.live).terminal;
  }

  connect(): void {
    const { terminal } = this.live;
    this.link?.close();
    this.closed.value = null;
    let first = true;
    this.link = new Link(this.session, this.kind, this.fit(), {
      screen: (screen) => {
        // In step with the output, which is drawn for this size from here on.
        const isFirst = first;
        first = false;
        terminal.write(isFirst ? RESET : "\0", () => {
          if (this.gone.signal.aborted) return;
          terminal.resize(screen.columns, screen.rows);
          this.screen.value = screen;
          if (isFirst) this.scrollback.resume();
        });
      },
      output: (data, drawn) => terminal.write(data, drawn),
      closed: (why) => {
        if (why.reason === "moved") return this.connect();
        this.link = null;
        this.scrollback.dispose();
        this.closed.value = why;
      },
    });
  }

  scrollBy(amount: number, unit: "line" | "page"): void {
    const { modes, cols, rows } = this.live.terminal;
    if (modes.mouseTrackingMode === "none" || !this.screen.peek()?.full_screen) {
      this.scrollback.scrollBy(unit === "page" ? amount * (this.front.rows - 1) : amount);
      return;
    }
    // This program keeps its own history. It gets its page keys, or a notch of the wheel over its middle.
    const wheel = `\x1b[<${amount < 0 ? 64 : 65};${cols >> 1};${rows >> 1}M`;
    this.link?.type(bytesOf(unit === "line" ? wheel : `\x1b[${amount < 0 ? 5 : 6}~`));
  }

  dispose(): void {
    this.gone.abort();
    this.link?.close();
    this.scrollback.dispose();
    this.live.dispose();
  }

  private fit(): Fit {
    return { ...this.room, insist: this.insist.value };
  }

  private layOut(): void {
    const [chosen, screen] = [fontSize(), this.screen.value];
    const needed = screen?.shared && !this.insist.value ? screen : screen?.smallest;
    const smallest = Math.max(SMALLEST_FONT, chosen - MAX_SHRINK);
    let room = this.live.roomAt(chosen);
    for (let size = chosen - 1; needed && room && size >= smallest; size--) {
      if (room.columns >= needed.columns && room.rows >= needed.rows) break;
      room = this.live.roomAt(size);
    }
    this.room = room ?? this.room;
    const fit = this.fit();
    this.link?.fit(fit);
    // Left to the browser, each of two scroll bars would stay for the other's sake.
    this.live.host.dataset.cropped = String(!!needed && (needed.columns > fit.columns || needed.rows > fit.rows));
    this.cursorRow = -1;
    this.scrollback.layOut();
  }

  private followCursor(): void {
    const { host, terminal } = this.live;
    const row = terminal.buffer.active.cursorY;
    if (row === this.cursorRow) return;
    this.cursorRow = row;
    host.scrollTop = (row + 1 + ROWS_UNDER_CURSOR) * this.live.rowHeight - host.clientHeight;
  }

  private takeKeys({ terminal }: Surface): void {
    terminal.onData((keys) => {
      // A change of focus is reported as data too, and must not end the scrolling.
      if (keys !== "\x1b[I" && keys !== "\x1b[O") this.scrollback.close();
      this.link?.type(new TextEncoder().encode(keys));
    });
    terminal.attachCustomKeyEventHandler((event) => {
      // A terminal cannot tell Shift+Enter from Enter, and agents take Alt+Enter for a new line.
      const newLine = this.kind === "agent" && event.key === "Enter" && event.shiftKey && !isChord(event);
      const action = newLine
        ? () => terminal.input(ALT_ENTER)
        : ownAction(event, this.front, (pages) => this.scrollBy(pages, "page"));
      if (action && event.type === "keydown") {
        event.preventDefault();
        action();
      }
      return !action && !isChord(event);
    });
  }

  private onWheel(event: WheelEvent): void {
    const { terminal, host } = this.live;
    // A screen that is larger than the pane moves first.
    const leeway = event.deltaY < 0 ? host.scrollTop : host.scrollHeight - host.clientHeight - host.scrollTop;
    const pans = leeway >= 1 || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    // A pager takes the wheel as arrow keys. An agent would take those to recall a prompt.
    const isPager = this.kind === "shell" && this.screen.peek()?.full_screen;
    if (!pans && (terminal.modes.mouseTrackingMode !== "none" || isPager)) return;
    event.stopPropagation();
    if (pans) return;
    const lines = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY / this.live.rowHeight : event.deltaY;
    this.scrollback.scrollBy(Math.sign(lines) * Math.ceil(Math.abs(lines)));
  }
}
