import { bare, machineOf, onMachine } from "./machines";

/** The end of a path is the part that tells projects apart. */
export function shortPath(path: string): string {
  const parts = bare(path).split("/").filter(Boolean);
  return parts.length > 2 ? onMachine(machineOf(path), `…/${parts.slice(-2).join("/")}`) : path;
}

export const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** With its machine, as in `box:api`. */
export const folderName = (path: string): string => onMachine(machineOf(path), fileName(bare(path)) || bare(path));
