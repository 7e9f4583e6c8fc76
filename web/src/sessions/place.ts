// The words that tell one session from another, beside its name.

import type { Session } from "@/api.gen";
import { bare } from "@/base";
import { projectName } from "./projectGroups";
import { sessions } from "./state";

/** "#2" for the later of two sessions that have one name and one place. */
export function twinMark(session: Session): string {
  const twins = sessions.value.filter(
    ({ label, project_path, branch }) =>
      label === session.label && project_path === session.project_path && branch === session.branch,
  );
  const isEarlier = ({ created_at, id }: Session) => created_at + id < session.created_at + session.id;
  return twins.length > 1 ? `#${twins.filter(isEarlier).length + 1}` : "";
}

/** The project, unless the name says it already, and a worktree's branch. */
export function placeWords(session: Session): string {
  const project = projectName(session.project_path);
  return [
    twinMark(session),
    project !== session.label && (session.machine ? bare(project) : project),
    session.in_worktree && session.branch,
  ]
    .filter(Boolean)
    .join(" · ");
}
