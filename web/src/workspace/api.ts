import type { CodeFile, Diff, FileForm, FileList } from "@/api.gen";
import { get, request, route } from "@/base";

export interface Address {
  session: string;
  path: string;
}

export const workspaceApi = {
  list: (session: string) => get<FileList>(route`sessions/${session}/files`),
  diff: (session: string) => get<Diff>(route`sessions/${session}/diff`),
  read: ({ session, path }: Address, known?: string) =>
    get<CodeFile>(route`sessions/${session}/file`, { path, known: known || undefined }),
  save: ({ session, path }: Address, text: string, version: string, form: FileForm | null) =>
    request<CodeFile>("PUT", route`sessions/${session}/file`, { path, text, version, form }),
};
