import { useEffect } from "preact/hooks";
import { request } from "../../api";
import type { CodeFile, Diff, FileList } from "../../api.gen";
import { online } from "../../state/store";

export interface Address {
  session: string;
  path: string;
}

export const codeApi = {
  list: (session: string) => request<FileList>("GET", `sessions/${session}/files`),
  diff: (session: string) => request<Diff>("GET", `sessions/${session}/diff`),
  read: ({ session, path }: Address, known?: string) =>
    request<CodeFile>("GET", `sessions/${session}/file?${new URLSearchParams(known ? { path, known } : { path })}`),
  save: ({ session, path }: Address, text: string, version: string) =>
    request<CodeFile>("PUT", `sessions/${session}/file`, { path, text, version }),
};

/** Looks at once and then after each pause, while the page is in sight. `look` must not reject. */
export function useWatching(look: () => Promise<unknown>, pauseMs: number): void {
  useEffect(() => {
    let timer: number | undefined;
    let current = true;
    async function round(first = false) {
      if (online.peek() && (first || !document.hidden)) await look();
      if (current) timer = setTimeout(round, pauseMs);
    }
    round(true);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, []);
}
