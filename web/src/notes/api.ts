import type { Note } from "@/api.gen";
import { get, machineOf, post, request, route, type Where } from "@/base";

export interface Override {
  force?: boolean;
  /** The one hold that `force` is meant for. */
  only?: Note["hold"];
  now?: boolean;
  /** False: it passes no hold at all, as when an earlier Send is put back. */
  overrides?: boolean;
}

export type Conditions = Pick<Note, "parked" | "at" | "after" | "fresh" | "check" | "verify">;

export interface NewNote {
  /** Made by the page, so that a repeated request adds nothing. */
  id: string;
  text: string;
  session: string | null;
  /** The project whose pool takes it, in place of a session. */
  pool?: string;
  command: boolean;
  send: boolean;
  conditions?: Conditions;
}

export interface SavedFile {
  path: string;
  quoted: string;
}

export const thumbnailUrl = (path: string): string => `/api/thumbnail?path=${encodeURIComponent(path)}`;

export const newNoteId = (): string => crypto.randomUUID().replaceAll("-", "").slice(0, 12);

export const notesApi = {
  add: (note: NewNote) => post<Note>("notes", note),
  change: (id: string, change: { text?: string; starred?: boolean }) =>
    request<Note>("PATCH", route`notes/${id}`, change),
  move: (id: string, to: { session: string } | { position: number } | { steps: number }) =>
    post(route`notes/${id}/move`, to),
  send: (id: string, override: Override = {}) => post(route`notes/${id}/send`, override),
  resend: (id: string, override: Override = {}) => post(route`notes/${id}/resend`, override),
  disarm: (id: string) => post(route`notes/${id}/disarm`),
  done: (id: string) => post<Note>(route`notes/${id}/done`),
  delete: (id: string) => post(route`notes/${id}/delete`),
  restore: (id: string) => post(route`notes/${id}/restore`),
  setConditions: (id: string, conditions: Conditions) =>
    request<Note>("PUT", route`notes/${id}/conditions`, conditions),
  when: (words: string) => get<{ at: string }>("when", { at: words }),
  checkAgain: (id: string) => post(route`notes/${id}/check`),
  sendOutput: (id: string) => post(route`notes/${id}/send-output`),
  timeline: (machine: Where, limit: number, session?: string) =>
    get<Note[]>("timeline", { limit, session, machine: machineOf(session) ? null : machine }),
  unread: (machine: Where) => get<Note[]>("results", { limit: 1000, unread: "true", machine }),
  markRead: (which: { notes: string[] } | { session: string }) => post("results/read", which),
  moveNotes: (from: string, to: string) => post(route`sessions/${from}/move-notes`, { session: to }),
  saveImage: (image: Blob) => post<SavedFile>("images", image),
  saveFile: (file: File) => post<SavedFile>(`files?name=${encodeURIComponent(file.name)}`, file),
  /** Into thenq's own folder, from where alone a file goes to another machine. */
  copyFile: (path: string) => post<SavedFile>("files/copy", { path }),
  screenshot: () => get<Partial<SavedFile>>("screenshot"),
  search: (machine: Where, words: string, limit: number) => get<Note[]>("search", { q: words, limit, machine }),
};
