import { type LucideIcon, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Tone } from "./Card";
import "./Notice.css";

export interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title: ComponentChildren;
  role?: "status" | "alert";
  /** Buttons. */
  children?: ComponentChildren;
}

/** A warning, unless it is given another tone and icon. */
export function Notice({
  tone = "attention",
  icon: Icon = TriangleAlert,
  title,
  role = "status",
  children,
}: NoticeProps) {
  return (
    <div class="notice" data-tone={tone} role={role}>
      <Icon />
      <p class="notice-title">{title}</p>
      {children && <div class="notice-actions">{children}</div>}
    </div>
  );
}
