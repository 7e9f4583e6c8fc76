import type { ComponentChildren } from "preact";
import "./Group.css";

interface Props {
  title: string;
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Group({ title, action, children }: Props) {
  return (
    <div class="need-group">
      <header>
        <h2>{title}</h2>
        {action}
      </header>
      {children}
    </div>
  );
}
