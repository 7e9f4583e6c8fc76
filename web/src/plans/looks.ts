import { CircleCheck, CircleDashed, CircleDot, CirclePause, Hand, type LucideIcon, SkipForward } from "lucide-preact";
import type { Plan, PlanItem } from "@/api.gen";
import { VERIFYING } from "@/sessions/status";
import type { Tone } from "@/ui";

/** Each state of a plan or an item has a shape of its own, so that colour is never the only sign. */
export const LOOKS: Record<Plan["state"] | PlanItem["state"], { icon: LucideIcon; tone: Tone }> = {
  needs_you: { icon: Hand, tone: "attention" },
  running: { icon: CircleDot, tone: "working" },
  verifying: VERIFYING,
  waiting: { icon: CircleDashed, tone: "neutral" },
  landed: { icon: CircleCheck, tone: "good" },
  skipped: { icon: SkipForward, tone: "neutral" },
  stopped: { icon: CirclePause, tone: "neutral" },
  done: { icon: CircleCheck, tone: "good" },
};
