// One terminal's websocket. server/terminal.py is the other end.
import { openSocket, route } from "@/base";

export type Kind = "agent" | "shell";

export interface Size {
  columns: number;
  rows: number;
}

export interface Fit extends Size {
  insist: boolean;
}

export interface Screen extends Size {
  /** It is never made smaller than this. */
  smallest: Size;
  /** The user's own terminal is attached to the same window, and decides its size. */
  shared: boolean;
  full_screen: boolean;
}

export interface Closed {
  reason: "ended" | "outside_tmux" | "no_folder" | "shell_exited" | "detached" | "failed" | "offline";
  cause?: string;
}

export interface Listener {
  screen(screen: Screen): void;
  /** No more comes than the backend's limit, until `drawn` is called. */
  output(data: Uint8Array, drawn: () => void): void;
  /** After a move within tmux, a new link finds the pane again. */
  closed(why: Closed | { reason: "moved" }): void;
}

const MAX_MESSAGE_BYTES = 4096;
/** Receipts wait this long, which paces a flood and leaves the page time for the user. */
const RECEIPT_MS = 100;

const REASONS = ["ended", "outside_tmux", "no_folder", "shell_exited", "detached", "failed", "offline", "moved"];
const MAX_SIDE = 2000;

function sizeOf(size?: Size): Size {
  const side = (cells: unknown) => Math.min(Math.max(Math.floor(Number(cells)) || 1, 1), MAX_SIDE);
  return { columns: side(size?.columns), rows: side(size?.rows) };
}

/** From a remote it may be anything, such as a screen too large to draw. */
export function read(text: string): Screen | Closed | { reason: "moved" } {
  try {
    const { type, reason, cause, ...screen } = JSON.parse(text);
    if (type === "screen")
      return {
        ...sizeOf(screen),
        smallest: sizeOf(screen.smallest),
        shared: !!screen.shared,
        full_screen: !!screen.full_screen,
      };
    return { reason: REASONS.includes(reason) ? reason : "failed", cause: typeof cause === "string" ? cause : "" };
  } catch {
    return { reason: "failed" };
  }
}

export class Link {
  private readonly socket: WebSocket;
  /** What was said before the socket opened. */
  private readonly early: (string | Uint8Array)[] = [];
  private lastFit = "";
  private unreported = 0;

  constructor(session: string, kind: Kind, fit: Fit, listener: Listener) {
    const socket = openSocket(route`/ws/sessions/${session}/${kind}`);
    let why: Closed | { reason: "moved" } = { reason: "offline" };
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      for (const message of this.early.splice(0)) socket.send(message);
    };
    socket.onmessage = ({ data }) => {
      if (typeof data !== "string") return listener.output(new Uint8Array(data), () => this.drawn(data.byteLength));
      const message = read(data);
      if ("reason" in message) why = message;
      else listener.screen(message);
    };
    socket.onclose = () => listener.closed(why);
    this.socket = socket;
    this.fit(fit);
  }

  fit(fit: Fit): void {
    const message = JSON.stringify({ type: "fit", ...fit });
    if (message !== this.lastFit) this.send(message);
    this.lastFit = message;
  }

  type(keys: Uint8Array): void {
    for (let at = 0; at < keys.length; at += MAX_MESSAGE_BYTES) this.send(keys.subarray(at, at + MAX_MESSAGE_BYTES));
  }

  close(): void {
    const { socket } = this;
    socket.onmessage = socket.onclose = null;
    // Closing a socket that still connects is logged as an error.
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
  }

  private drawn(bytes: number): void {
    if (!this.unreported) {
      setTimeout(() => {
        this.send(JSON.stringify({ type: "drawn", bytes: this.unreported }));
        this.unreported = 0;
      }, RECEIPT_MS);
    }
    this.unreported += bytes;
  }

  private send(message: string | Uint8Array): void {
    if (this.socket.readyState === WebSocket.CONNECTING) this.early.push(message);
    else if (this.socket.readyState === WebSocket.OPEN) this.socket.send(message);
  }
}
