import { computed, effect, signal } from "@preact/signals";
import { baseApi, catalog, connection, loaded, openSocket, pass, settings, signIn } from "@/base";
import { editedNote } from "@/notes/editing";
import { applyMessage, type Message } from "./messages";

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 3000;

const open = signal<WebSocket | null>(null);
let retryMs = FIRST_RETRY_MS;
/** The edited note as a socket last heard of it, and each one since. Only a socket that has an edit open can drop it. */
let edits: (string | null)[] = [];

function receive(message: Message): void {
  applyMessage(message);
  if (message.type !== "state") return;
  connection.value = "online";
  retryMs = FIRST_RETRY_MS;
}

function retry(why: "offline" | "signed_out"): void {
  connection.value = why;
  setTimeout(connect, retryMs);
  retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
}

async function connect(): Promise<void> {
  const refusal = await signIn();
  if (refusal) return retry(refusal);
  const socket = openSocket("/ws");
  socket.onopen = () => {
    open.value = socket;
    tellEdits(socket);
  };
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onclose = () => {
    open.value = pass.value = null;
    retry("offline");
  };
}

function tellEdits(socket: WebSocket): void {
  for (const note of edits) socket.send(JSON.stringify({ type: "editing", note }));
  edits = edits.slice(-1);
}

function followEdits(): void {
  const [socket, note] = [open.peek(), editedNote.value];
  const connected = socket?.readyState === WebSocket.OPEN;
  // An edit that was closed and opened again offline is not reported as closed, or its note would go.
  const earlier = edits.filter((each, index) => note === null || (each ?? edits[index - 1]) !== note);
  edits = connected ? [note] : [...earlier, note];
  if (connected) tellEdits(socket);
}

const wantedLanguage = computed(() => (loaded.value ? String(settings.value.language) : null));

function followLanguage(): (() => void) | undefined {
  const socket = open.value;
  if (!socket || wantedLanguage.value === null) return;
  let stale = false;
  baseApi.catalog().then(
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
  effect(followEdits);
}
