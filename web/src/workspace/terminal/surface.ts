// An xterm.js terminal in the page's font and colours.

import { signal } from "@preact/signals";
import { FitAddon } from "@xterm/addon-fit";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { type ITerminalOptions, type ITheme, Terminal } from "@xterm/xterm";
import { keep, recall } from "@/base";
import type { Size } from "./link";

const FONT = { key: "terminal-font", usual: 13, smallest: 8, largest: 32 };
const MAX_CELLS = 1000;
const COLORS = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

const chosenFont = signal<number | null>(null);

export const fontSize = (): number => chosenFont.value ?? recall<number>(FONT.key) ?? FONT.usual;

/** A step of 0 leads back to the usual size. */
export function stepFontSize(step: number): void {
  chosenFont.value = step ? Math.min(FONT.largest, Math.max(FONT.smallest, fontSize() + step)) : FONT.usual;
  keep(FONT.key, chosenFont.value);
}

const token = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

function theme(): ITheme {
  const palette = COLORS.flatMap((name) => [
    [name, token(`ansi-${name}`)],
    [`bright${name.charAt(0).toUpperCase()}${name.slice(1)}`, token(`ansi-bright-${name}`)],
  ]);
  return {
    ...Object.fromEntries(palette),
    background: token("surface"),
    foreground: token("text"),
    cursor: token("text"),
    cursorAccent: token("surface"),
    selectionBackground: token("selection"),
  };
}

export class Surface {
  readonly terminal: Terminal;
  private readonly fitter = new FitAddon();
  private readonly themeWatch = new MutationObserver(() => {
    this.terminal.options.theme = theme();
  });

  constructor(
    readonly host: HTMLElement,
    label: string,
    options: ITerminalOptions,
  ) {
    this.terminal = new Terminal({
      fontFamily: token("mono"),
      fontSize: fontSize(),
      theme: theme(),
      // Agents pick their colours for one background, and the page may have the other.
      minimumContrastRatio: 4.5,
      macOptionClickForcesSelection: true,
      allowProposedApi: true,
      ...options,
    });
    this.terminal.loadAddon(this.fitter);
    // Emoji are two cells wide for tmux.
    this.terminal.loadAddon(new Unicode11Addon());
    this.terminal.unicode.activeVersion = "11";
    this.terminal.open(host);
    this.terminal.textarea?.setAttribute("aria-label", label);
    this.themeWatch.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  }

  /** Sets the font size, and tells how many cells then fit. Null while the pane is not laid out. */
  roomAt(size: number): Size | null {
    this.terminal.options.fontSize = size;
    const room = this.host.clientHeight ? this.fitter.proposeDimensions() : undefined;
    if (!room?.cols || !room.rows) return null;
    return { columns: Math.min(room.cols, MAX_CELLS), rows: Math.min(room.rows, MAX_CELLS) };
  }

  get rowHeight(): number {
    return (this.host.querySelector(".xterm-screen")?.clientHeight ?? 0) / this.terminal.rows || fontSize();
  }

  dispose(): void {
    this.themeWatch.disconnect();
    this.terminal.dispose();
  }
}
