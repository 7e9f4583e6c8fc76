import type { Session } from "@/api.gen";
import { keep, recall } from "@/base";
import type { Conditions } from "../api";

export const PLAIN: Conditions = { parked: false, at: null, after: null, fresh: false, check: null, verify: null };

export function conditionsOf({ parked, at, after, fresh, check, verify }: Conditions): Conditions {
  return { parked, at, after, fresh, check, verify };
}

export const isPlain = (conditions: Conditions): boolean => !Object.values(conditionsOf(conditions)).some(Boolean);

const CHECKS = "last-checks";
const MAX_PROJECTS = 50;
const lastChecks = () => recall<[folder: string, command: string][]>(CHECKS) ?? [];

export function lastCheck(session: Session | undefined): string {
  return lastChecks().find(([folder]) => folder === session?.cwd)?.[1] ?? "";
}

export function rememberCheck({ cwd }: Session, command: string): void {
  const others = lastChecks().filter(([folder]) => folder !== cwd);
  keep(CHECKS, [[cwd, command], ...others].slice(0, MAX_PROJECTS));
}
