import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { Phrase } from "./Phrase";
import "./Empty.css";

interface Props {
  icon?: LucideIcon;
  title?: string;
  /** A catalog string. */
  text: string;
  children?: ComponentChildren;
}

/** Stands in for a list that has nothing in it. */
export function Empty({ icon: Icon, title, text, children }: Props) {
  return (
    <div class="empty">
      {Icon && <Icon />}
      {title && <h2>{title}</h2>}
      <p>
        <Phrase text={text} />
      </p>
      {children}
    </div>
  );
}
