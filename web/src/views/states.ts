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
  TriangleAlert,
} from "lucide-preact";
import type { Session } from "../api.gen";

export type Tone = "working" | "good" | "attention" | "danger" | "neutral";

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
