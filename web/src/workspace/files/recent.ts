import type { Session } from "@/api.gen";
import { keep, recall } from "@/base";

const KEY = "recent-files";
const MAX_KEPT = 100;
const MAX_SHOWN = 10;

const all = () => recall<[folder: string, path: string][]>(KEY) ?? [];

/** The latest first. */
export function recentFiles(session: Session): string[] {
  return all()
    .flatMap(([folder, path]) => (folder === session.cwd ? [path] : []))
    .slice(0, MAX_SHOWN);
}

export function markRecent(session: Session, path: string): void {
  const others = all().filter((other) => other[0] !== session.cwd || other[1] !== path);
  keep(KEY, [[session.cwd, path], ...others].slice(0, MAX_KEPT));
}
