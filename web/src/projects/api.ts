import type {
  Abort,
  Aborted,
  Conversation,
  Created,
  Finish,
  FinishPreview,
  HookRun,
  Launchpad,
  Merged,
  Project,
  Removal,
  Restorable,
  Restored,
  Started,
  Trusted,
  Worktrees,
} from "@/api.gen";
import { get, onMachine, request, route, type Where } from "@/base";

/** Git, the user's hooks and a container's start can take minutes. */
const SLOW_MS = 60 * 60_000;

export interface NewWorktree {
  branch?: string;
  base?: string;
  copy_conversations?: boolean;
}

export interface NewSession extends NewWorktree {
  path: string;
  preset?: string;
  text?: string;
  note?: string;
  conversation?: string;
  name?: string;
  auto?: boolean;
}

const post = <T>(path: string, body: object) => request<T>("POST", path, body, SLOW_MS);

export const projectsApi = {
  projects: async (machine: Where) =>
    (await get<Project[]>("projects", { machine })).map((each) => ({ ...each, name: onMachine(machine, each.name) })),
  addProject: (path: string, root: boolean) => post<Project[]>("projects", { path, root }),
  forget: (path: string) => post<Project[]>("projects/forget", { path }),
  folders: (path: string) => get<string[]>("folders", { path }),
  trust: (path: string, digest: string) => post("trust", { path, digest }),
  trusted: () => get<Trusted[]>("trust"),
  revoke: (path: string) => post("trust/revoke", { path }),
  runHook: (path: string, command: string) => post<HookRun>("worktrees/hook/run", { path, command }),
  declineHook: (path: string) => post("worktrees/hook/decline", { path }),
  worktrees: (path: string) => get<Worktrees>("worktrees", { path }),
  directory: (path: string, branch: string) => get<{ path: string }>("worktrees/directory", { path, branch }),
  createWorktree: (path: string, worktree: NewWorktree) => post<Created>("worktrees", { path, ...worktree }),
  merge: (path: string, into: string, rebase: boolean) => post<Merged>("worktrees/merge", { path, into, rebase }),
  abortPreview: (path: string) => get<Abort>("worktrees/abort", { path }),
  abort: (path: string) => post<Aborted>("worktrees/merge", { path, abort: true }),
  remove: (path: string, delete_branch: boolean, confirmation?: string) =>
    post<Removal>("worktrees/remove", { path, delete_branch, confirmation }),
  finishPreview: (path: string) => get<FinishPreview>("worktrees/finish/preview", { path }),
  finish: (path: string, pr: boolean, message?: string) => post<Finish>("worktrees/finish", { path, pr, message }),
  finishReport: (path: string) => get<{ finish: Finish | null }>("worktrees/finish", { path }),
  stopFinish: (path: string) => post("worktrees/finish/stop", { path }),
  launchpad: (path: string) => get<Launchpad>("launchpad", { path }),
  conversations: (path: string) => get<Conversation[]>("conversations", { path }),
  start: (session: NewSession) => post<Started>("sessions", session),
  restorable: async (machine: Where) =>
    (await get<Restorable[]>("restorable", { machine })).map((each) => ({
      ...each,
      label: onMachine(machine, each.label),
    })),
  /** These two take the sessions of one machine. */
  restore: (sessions: string[]) => post<Restored[]>("restore", { sessions }),
  decline: (sessions: string[]) => post("restore/decline", { sessions }),
  disable: (session: string, on: boolean) => post(route`sessions/${session}/disable`, { on }),
  quit: (session: string) => post(route`sessions/${session}/quit`, {}),
};
