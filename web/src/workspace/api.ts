import type { CodeFile, Diff, FileForm, FileList } from "@/api.gen";
import { get, request } from "@/base";

export interface Address {
  session: string;
  path: string;
}

export const workspaceApi = {
  list: (session: string) => get<FileList>(`sessions/${session}/files`),
  diff: (session: string) => get<Diff>(`sessions/${session}/diff`),
  read: ({ session, path }: Address, known?: string) =>
    get<CodeFile>(`sessions/${session}/file`, { path, known: known || undefined }),
  save: ({ session, path }: Address, text: string, version: string, form: FileForm | null) =>
    request<CodeFile>("PUT", `sessions/${session}/file`, { path, text, version, form }),
};
