import fuzzysort from "fuzzysort";
import type { Project } from "@/api.gen";
import { bare } from "@/base";

const THRESHOLD = 0.3;

export const isPath = (text: string): boolean => /^[/~]/.test(bare(text));

/** All of them, in their order, when nothing is typed. */
export function findProjects(projects: Project[], typed: string): Project[] {
  if (!typed.trim()) return projects;
  return fuzzysort
    .go(typed, projects, { keys: ["name", "path"], limit: 0, threshold: THRESHOLD })
    .map(({ obj }) => obj);
}
