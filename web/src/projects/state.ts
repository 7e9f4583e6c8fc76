import { signal } from "@preact/signals";
import type { Project, Restored, Started } from "@/api.gen";
import { folderName, plural, showPage, showToast, t } from "@/base";
import { goToTab } from "@/sessions/navigation";
import { labelOf, sessionOf } from "@/sessions/state";
import { closeDialog } from "@/ui";
import { projectsApi } from "./api";

const TAB_WAIT_MS = 5000;

export interface OpenProject extends Pick<Project, "path" | "name" | "is_git"> {
  view?: "work" | "settings";
}

/** The one that the Projects page shows in place of the list. */
export const openProject = signal<OpenProject | null>(null);

/** The project that this folder lies in. */
export async function showProject(folder: string, view?: OpenProject["view"]): Promise<void> {
  const { root, is_git } = await projectsApi.launchpad(folder);
  openProject.value = { path: root, name: folderName(root), is_git, view };
  showPage("projects");
}

type Warned = Pick<Started, "warnings" | "trust_warning">;

/** The warning about trust is worded for a shell. The page has `TrustWarning` in its place. */
export const otherWarnings = ({ warnings, trust_warning }: Warned): string[] =>
  warnings.filter((warning) => warning !== trust_warning);

/** How many sessions are offered for restoring. */
export const restorable = signal(0);

/** By session. They stay on its tab until they are dismissed. */
export const startWarnings = signal<Record<string, Warned | undefined>>({});

export function setWarnings(session: string, warned: Warned | undefined): void {
  startWarnings.value = { ...startWarnings.value, [session]: warned };
}

/** The toast reports success only once the agents have resumed. A failure has its own notice on the tab. */
export function showRestored(restored: Restored[]): void {
  for (const { session, warnings, trust_warning, failure } of restored) {
    setWarnings(session, { warnings: warnings.filter((warning) => warning !== failure), trust_warning });
  }
  const warnings = restored.flatMap(otherWarnings);
  if (warnings.length > 0) showToast({ text: warnings.join(" "), failed: true });
  else if (restored.some(({ starting }) => starting)) showToast({ text: t("restore.pending") });
  else if (restored.length > 0) showToast({ text: plural("restore.done", restored.length) });
}

/** The reply to a start can arrive before the socket has pushed the new session. */
export async function tabAppears(session: string): Promise<void> {
  const deadline = Date.now() + TAB_WAIT_MS;
  while (!sessionOf(session) && Date.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 20));
}

/** Goes to the new tab, unless the user has moved on: what they type must not go to another tab. */
export async function openStarted(started: Started, isAwaited: () => boolean): Promise<void> {
  const { session, warnings } = started;
  setWarnings(session, started);
  await tabAppears(session);
  if (!sessionOf(session)) throw new Error([t("launch.gone"), ...warnings].join("\n"));
  if (!isAwaited()) return showToast({ text: t("launch.started", { tab: labelOf(session) }) });
  closeDialog();
  goToTab(session);
}
