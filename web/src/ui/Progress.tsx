import { LoaderCircle } from "lucide-preact";
import type { ComponentChildren } from "preact";
import "./Progress.css";

export function Progress({ children }: { children: ComponentChildren }) {
  return (
    <span class="progress hint">
      <LoaderCircle />
      {children}
    </span>
  );
}
