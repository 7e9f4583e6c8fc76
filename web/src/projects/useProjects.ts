import type { Project } from "@/api.gen";
import type { Where } from "@/base";
import { type Gathered, useGathered } from "@/ui";
import { projectsApi } from "./api";

/** Those of all machines, this one's first. Undefined until one has answered. */
export function useProjects(
  cuesOf: (machine: Where) => unknown[] = () => [],
): Gathered<Project[]> & { projects?: Project[] } {
  const gathered = useGathered(projectsApi.projects, cuesOf);
  return { ...gathered, projects: gathered.answers.length > 0 ? gathered.answers.flat() : undefined };
}
