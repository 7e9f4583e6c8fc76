import { computed, effect, signal } from "@preact/signals";
import { api } from "./api";
import type { Note, Session, State } from "./api.gen";
import { catalog } from "./catalog";
import { editedNote } from "./state/editing";
import { applyState, applyTab, connection, loaded, settings } from "./state/store";

type Message =
  ({ type: "state" } & State) | { type: "tab"; session: Session | null; notes: Note[]; order: string[] | null };

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 3000;

const open = signal<WebSocket | null>(null);
let retryMs = FIRST_RETRY_MS;

function receive(message: Message): void {
  if (message.type === "tab") applyTab(message.session, message.notes, message.order);
  if (message.type === "state") {
    applyState(message);
    connection.value = "online";
    retryMs = FIRST_RETRY_MS;
  }
}

/** A refused websocket does not say why, so ask over HTTP. */
async function whyClosed(): Promise<"offline" | "signed_out"> {
  const response = await fetch("/api/catalog", { signal: AbortSignal.timeout(LAST_RETRY_MS) }).catch(() => null);
  return response?.status === 401 ? "signed_out" : "offline";
}

function connect(): void {
  const socket = new WebSocket(`ws://${location.host}/ws`);
  socket.onopen = () => {
    open.value = socket;
  };
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onclose = async () => {
    open.value = null;
    connection.value = await whyClosed();
    setTimeout(connect, retryMs);
    retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
  };
}

const wantedLanguage = computed(() => (loaded.value ? String(settings.value.language) : null));

function followLanguage(): (() => void) | undefined {
  const socket = open.value;
  if (!socket || wantedLanguage.value === null) return;
  let stale = false;
  api.catalog().then(
    (strings) => {
      if (!stale) catalog.value = strings;
    },
    () => socket.close(),
  );
  return () => {
    stale = true;
  };
}

export function stayConnected(): void {
  connect();
  effect(followLanguage);
  // The hold dies with its socket, so each new socket is told again.
  effect(() => open.value?.send(JSON.stringify({ type: "editing", note: editedNote.value })));
}
