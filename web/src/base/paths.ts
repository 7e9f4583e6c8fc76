/** The end of a path is the part that tells projects apart. */
export function shortPath(path: string): string {
  const parts = path.split("/").filter(Boolean);
  return parts.length > 2 ? `…/${parts.slice(-2).join("/")}` : path;
}

export const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
