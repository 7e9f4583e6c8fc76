import type { LucideIcon } from "lucide-preact";
import type { ButtonHTMLAttributes } from "preact";
import { useReach } from "./machines/OnMachine";
import "./Button.css";

interface Props extends Omit<ButtonHTMLAttributes<HTMLButtonElement>, "icon" | "class" | "disabled"> {
  /** By default plain, or quiet for a button that shows only its icon. */
  look?: "primary" | "plain" | "quiet" | "danger";
  icon?: LucideIcon;
  /** The name of a button that shows only its icon. */
  label?: string;
  disabled?: boolean;
  /** Works without the backend. Every other button is disabled while the page is offline, or its machine is out of reach. */
  local?: boolean;
}

export function Button({ look, icon: Icon, label, disabled, local, children, onClick, ...rest }: Props) {
  const reach = useReach();
  return (
    <button
      type="button"
      class={children ? `button ${look ?? "plain"}` : `button ${look ?? "quiet"} icon-only`}
      aria-label={label}
      title={label}
      disabled={disabled || !(local || reach)}
      // The second half of a double click would land on whatever the first half put here, such as the next note's Send.
      onClick={(event) => event.detail < 2 && onClick?.(event)}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}
