import {
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleSlash,
  Hand,
  Hourglass,
  Layers,
  type LucideIcon,
  MessageCircleQuestionMark,
  OctagonPause,
  TriangleAlert,
} from "lucide-preact";
import type { Session } from "@/api.gen";
import { t } from "@/base";
import type { Tone } from "@/ui";

/** Each state has a shape of its own, so that colour is never the only sign. */
export const STATES: Record<Session["state"], { icon: LucideIcon; tone: Tone }> = {
  busy: { icon: CircleDot, tone: "working" },
  background: { icon: Layers, tone: "working" },
  idle: { icon: CircleCheck, tone: "good" },
  asking: { icon: MessageCircleQuestionMark, tone: "attention" },
  waiting: { icon: Hand, tone: "attention" },
  interrupted: { icon: CirclePause, tone: "attention" },
  error: { icon: TriangleAlert, tone: "danger" },
  limited: { icon: Hourglass, tone: "danger" },
  unknown: { icon: CircleDashed, tone: "neutral" },
  ended: { icon: CircleSlash, tone: "neutral" },
};

export const STALLED = { icon: OctagonPause, tone: "attention" } as const;

/** A stopped queue is shown in place of "idle", which would hide it. */
function shownState({ state, need }: Session): Session["state"] | "stalled" {
  if (need?.kind === "stalled" && state !== "ended" && state !== "interrupted") return "stalled";
  return need?.doubt && state === "idle" ? "unknown" : state;
}

export function lookOf(session: Session): { icon: LucideIcon; tone: Tone } {
  const state = shownState(session);
  if (state === "stalled") return STALLED;
  return session.need?.kind === "stalled" ? { ...STATES[state], tone: STALLED.tone } : STATES[state];
}

/** A dialog is named for what it asks, where that is known. */
export function stateWords(session: Session): string {
  const { request } = session;
  if (request) return t(request.choices.length > 0 ? "state.asking" : "activity.permission");
  return t(`state.${shownState(session)}`);
}

/** What the agent is doing, as closely as that is known. */
export function activityWords(session: Session): string {
  const { activity, tool, request, report } = session;
  if (report !== null) return report;
  if (activity && !request) return tool ? t(`activity.${activity}`, { tool }) : t("activity.thinking");
  return stateWords(session);
}

/** The project, unless the name says it already, and the terminal. */
export function placeWords({ project, label, tty, state }: Session): string {
  return [project !== label && project, state !== "ended" && tty].filter(Boolean).join(" · ");
}
