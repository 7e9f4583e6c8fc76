import { type LucideIcon, Unplug } from "lucide-preact";
import type { ComponentChildren, HTMLAttributes } from "preact";
import { ageWords, isAway, t } from "@/base";
import { useMachine } from "./machines/OnMachine";
import "./Card.css";

export type Tone = "working" | "good" | "attention" | "danger" | "neutral";

interface Props extends Pick<HTMLAttributes<HTMLDivElement>, "id" | "tabIndex" | "onKeyDown"> {
  tone: Tone;
  icon: LucideIcon;
  title: string;
  /** Buttons beside the title. */
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

/** Something that an agent said or asks, with what can be done about it. */
export function Card({ tone, icon: Icon, title, actions, children, ...rest }: Props) {
  const machine = useMachine();
  const isOld = isAway(machine);
  return (
    <div class="agent-card" data-tone={tone} data-old={isOld || undefined} {...rest}>
      <div class="agent-card-title">
        <Icon />
        <p role="status">{title}</p>
        {actions}
      </div>
      {children}
      {isOld && (
        <p class="hint agent-card-age">
          <Unplug />
          <span>
            {ageWords(machine)}
            <span class="agent-card-waits"> · {t("machines.card_waits", { name: machine ?? "" })}</span>
          </span>
        </p>
      )}
    </div>
  );
}
