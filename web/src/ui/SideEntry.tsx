import type { LucideIcon } from "lucide-preact";
import type { ButtonHTMLAttributes, ComponentChildren } from "preact";
import type { Tone } from "./Card";
import "./SideEntry.css";

interface Props extends Pick<ButtonHTMLAttributes, "title" | "aria-current"> {
  name: string;
  icon?: LucideIcon;
  label: string;
  tone?: Tone;
  onClick?: () => void;
  /** A count. */
  children: ComponentChildren;
}

/** A line of the sidebar, outside the part that scrolls, so that it shows however many tabs there are. */
export function SideEntry({ name, icon: Icon, label, tone = "neutral", children, ...rest }: Props) {
  return (
    <button type="button" class={`side-entry ${name}-entry`} data-tone={tone} {...rest}>
      {Icon && <Icon />}
      <span class="side-entry-label ellipsis">{label}</span>
      {children}
    </button>
  );
}
