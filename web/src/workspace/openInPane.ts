import { attempt, online } from "@/base";

/** The picker is fetched when it is first opened. */
export function openInPane(session: string): void {
  // As in lazy.tsx, code is loaded only from a server that has proved itself.
  if (online.value) attempt(import("./panePicker").then(({ pickForPane }) => pickForPane(session)));
}
