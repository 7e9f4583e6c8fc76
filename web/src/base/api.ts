import type { Note } from "@/api.gen";
import { get, post, request } from "./request";

export interface Override {
  force?: boolean;
  /** The one hold that `force` is meant for. */
  only?: Note["hold"];
  now?: boolean;
  /** False: it passes no hold at all, as when an earlier Send is put back. */
  overrides?: boolean;
}

export type Conditions = Pick<Note, "parked" | "at" | "after" | "fresh" | "check">;

export interface NewNote {
  /** Made by the page, so that a repeated request adds nothing. */
  id: string;
  text: string;
  session: string | null;
  command: boolean;
  send: boolean;
  conditions?: Conditions;
}

export interface Decision {
  allow: boolean;
  message?: string;
  picks?: string[];
}

export interface SavedFile {
  path: string;
  quoted: string;
}

export const api = {
  catalog: () => get<Record<string, string>>("catalog"),
  history: (tab: string, limit: number) => get<Note[]>("history", { session: tab, limit }),
  add: (note: NewNote) => post<Note>("notes", note),
  change: (id: string, change: { text?: string; starred?: boolean }) => request<Note>("PATCH", `notes/${id}`, change),
  move: (id: string, to: { session: string } | { position: number } | { steps: number }) =>
    post(`notes/${id}/move`, to),
  send: (id: string, override: Override = {}) => post(`notes/${id}/send`, override),
  resend: (id: string, override: Override = {}) => post(`notes/${id}/resend`, override),
  disarm: (id: string) => post(`notes/${id}/disarm`),
  done: (id: string) => post(`notes/${id}/done`),
  delete: (id: string) => post(`notes/${id}/delete`),
  restore: (id: string) => post(`notes/${id}/restore`),
  setConditions: (id: string, conditions: Conditions) => request<Note>("PUT", `notes/${id}/conditions`, conditions),
  when: (words: string) => get<{ at: string }>("when", { at: words }),
  checkAgain: (id: string) => post(`notes/${id}/check`),
  sendOutput: (id: string) => post(`notes/${id}/send-output`),
  results: (limit: number, session?: string) => get<Note[]>("results", { limit, session }),
  markRead: (which: { notes: string[] } | { session: string }) => post("results/read", which),
  pause: (on: boolean) => post("pause", { on }),
  setAuto: (session: string, on: boolean) => post(`sessions/${session}/auto`, { on }),
  notAQuestion: (session: string) => post(`sessions/${session}/not-a-question`),
  goOn: (session: string, since: string) => post(`sessions/${session}/go-on`, { since }),
  seen: (session: string) => post(`sessions/${session}/seen`),
  reply: (session: string, text: string, question: string) => post(`sessions/${session}/reply`, { text, question }),
  decide: (session: string, id: string, decision: Decision) => post(`sessions/${session}/requests/${id}`, decision),
  moveNotes: (from: string, to: string) => post(`sessions/${from}/move-notes`, { session: to }),
  closeTab: (session: string) => post(`sessions/${session}/close`),
  saveImage: (image: Blob) => post<SavedFile>("images", image),
  saveFile: (file: File) => post<SavedFile>(`files?name=${encodeURIComponent(file.name)}`, file),
  screenshot: () => get<Partial<SavedFile>>("screenshot"),
  rename: (session: string, name: string) => post(`sessions/${session}/rename`, { name }),
  recolor: (session: string, color: string) => post(`sessions/${session}/recolor`, { color }),
  openTerminal: (session: string) => post(`sessions/${session}/terminal`),
  hideWindow: (window: "main" | "quick") => post("window/hide", { window }),
  memory: () => get<Record<string, unknown>>("memory"),
  remember: (key: string, value: unknown) => request("PUT", `memory/${encodeURIComponent(key)}`, value),
};

export const thumbnailUrl = (path: string): string => `/api/thumbnail?path=${encodeURIComponent(path)}`;

export const newNoteId = (): string => crypto.randomUUID().replaceAll("-", "").slice(0, 12);
