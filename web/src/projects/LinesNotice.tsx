import type { ComponentChildren } from "preact";
import { Notice, type NoticeProps } from "@/ui";
import "./LinesNotice.css";

interface Props {
  label?: string;
  notice?: NoticeProps;
  /** Commands or paths, each shown as it is. */
  lines: string[];
  children?: ComponentChildren;
}

/** A notice with the lines that it is about. */
export function LinesNotice({ label, notice, lines, children }: Props) {
  return (
    <section class="trust" aria-label={label}>
      {notice && <Notice {...notice} />}
      {lines.length > 0 && (
        <ol class="lines" dir="ltr">
          {lines.map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ol>
      )}
      {children}
    </section>
  );
}
