import type { Session } from "@/api.gen";
import { folderName, shortPath } from "@/base";

export interface ProjectGroup {
  path: string;
  name: string;
  sessions: Session[];
}

export const projectName = (path: string): string => folderName(path).replace(/\.git$/, "") || path;

/** Each project stands where its first session does. Two of one name show the folder above them too. */
export function byProject(sessions: Session[]): ProjectGroup[] {
  const paths = [...new Set(sessions.map(({ project_path }) => project_path))];
  const names = paths.map(projectName);
  return paths.map((path, index) => ({
    path,
    name: names.some((name, other) => name === names[index] && other !== index) ? shortPath(path) : projectName(path),
    sessions: sessions.filter(({ project_path }) => project_path === path),
  }));
}
