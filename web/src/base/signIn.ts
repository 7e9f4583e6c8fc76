// Any program can take the port while thenq is stopped, so the page never sends the token. It lets the server prove
// that it knows the token too, and then sends a pass that ends with that run of thenq. server/guard.py is the other end.

import { signal } from "@preact/signals";
import { readStored, writeStored } from "./stored";

const TOKEN = "token";
const HELLO_MS = 10_000;

interface Hello {
  run: string;
  proof: string;
  signed_out: string;
}

/** Null while it is not known who has the port. Nothing is sent then. */
export const pass = signal<string | null>(null);
/** What to tell the user, in their language, where the page gets no catalog. */
export const signedOutWords = signal("");

const inAddress = new URLSearchParams(location.search).get(TOKEN);

/** Unlike a cookie, localStorage belongs to one port. */
export function keepToken(): void {
  if (inAddress === null) return;
  writeStored(TOKEN, inAddress);
  history.replaceState(null, "", `/${location.hash}`);
}

async function signed(token: string, words: string): Promise<string> {
  const bytes = (text: string) => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey("raw", bytes(token), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signature = new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes(words)));
  return [...signature].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Sets the pass, or says why not. */
export async function signIn(): Promise<"offline" | "signed_out" | null> {
  const challenge = crypto.randomUUID();
  const options = { signal: AbortSignal.timeout(HELLO_MS) };
  const response = await fetch(`/hello?challenge=${challenge}`, options).catch(() => null);
  if (response?.status === 401) return "signed_out";
  const hello: Hello | null = await response?.json().catch(() => null);
  if (!hello?.proof) return "offline";
  // Another tab may have signed in anew, and this one may have no storage.
  for (const token of [readStored(TOKEN, ""), inAddress]) {
    if (!token || hello.proof !== (await signed(token, `server ${hello.run} ${challenge}`))) continue;
    pass.value = await signed(token, `page ${hello.run}`);
    return null;
  }
  signedOutWords.value = String(hello.signed_out);
  return "signed_out";
}

/** A websocket takes no headers. Without a pass it closes before it has opened. */
export function openSocket(path: string): WebSocket {
  const socket = new WebSocket(`ws://${location.host}${path}?token=${pass.peek()}`);
  if (!pass.peek()) socket.close();
  return socket;
}
