import type { Machine, RemovedMachine } from "@/api.gen";
import { CONNECT_MS, request, route } from "@/base";

export const remotesApi = {
  /** It is saved only once it has answered. */
  add: (machine: Pick<Machine, "name" | "target" | "command">) =>
    request<Machine>("POST", "remotes", machine, CONNECT_MS),
  remove: (name: string) => request<RemovedMachine>("DELETE", route`remotes/${name}`),
};
