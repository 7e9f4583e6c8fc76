import type { BranchChanges, Note, Review } from "@/api.gen";
import { request, route } from "@/base";

/** A large checkout and the user's commit hooks can take minutes. */
const SLOW_MS = 60 * 60_000;

const read = <T>(path: string) => request<T>("GET", path, undefined, SLOW_MS);
const act = (id: string, action: string, body = {}) =>
  request<Note>("POST", route`notes/${id}/${action}`, body, SLOW_MS);

export const reviewApi = {
  review: (id: string) => read<Review>(route`notes/${id}/review`),
  /** With `tell`, also for one that is undone already. */
  undo: (id: string, tell = false) => act(id, "undo", { tell }),
  redo: (id: string) => act(id, "redo"),
  commit: (id: string, message: string) => act(id, "commit", { message }),
  branchChanges: (path: string) => read<BranchChanges>(`worktrees/changes?${new URLSearchParams({ path })}`),
};
