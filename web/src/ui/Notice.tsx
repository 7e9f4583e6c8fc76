import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

interface Props {
  tone: "attention" | "danger" | "neutral";
  icon: LucideIcon;
  title: ComponentChildren;
  role?: "status" | "alert";
  /** Buttons. */
  children?: ComponentChildren;
}

export function Notice({ tone, icon: Icon, title, role = "status", children }: Props) {
  return (
    <div class="notice" data-tone={tone} role={role}>
      <Icon />
      <p class="notice-title">{title}</p>
      {children && <div class="notice-actions">{children}</div>}
    </div>
  );
}
