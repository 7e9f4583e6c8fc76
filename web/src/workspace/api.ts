import type { CodeFile, Diff, FileForm, FileList } from "@/api.gen";
import { get, machineOf, onMachine, request, route } from "@/base";

export interface Address {
  session: string;
  path: string;
}

/** The same path on two machines is two files, whose edits must not meet in one buffer. */
const of =
  (session: string) =>
  (file: CodeFile): CodeFile => ({
    ...file,
    id: onMachine(machineOf(session), file.id),
    place: onMachine(machineOf(session), file.place),
  });

export const workspaceApi = {
  list: (session: string) => get<FileList>(route`sessions/${session}/files`),
  diff: (session: string) => get<Diff>(route`sessions/${session}/diff`),
  read: ({ session, path }: Address, known?: string) =>
    get<CodeFile>(route`sessions/${session}/file`, { path, known: known || undefined }).then(of(session)),
  save: ({ session, path }: Address, text: string, version: string, form: FileForm | null) =>
    request<CodeFile>("PUT", route`sessions/${session}/file`, { path, text, version, form }).then(of(session)),
};
