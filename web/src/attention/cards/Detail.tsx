import type { Request } from "@/api.gen";
import { Markdown } from "@/ui";

// More than fit in the folded box, so that what is left out always counts as cut.
const FOLDED_LINES = 60;
// Controls and marks of direction could make a command read as another. Joiners belong to ordinary writing.
const INVISIBLE = /(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}]/gu;

const spelled = (mark: string) => `‹U+${mark.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`;

function kindOf(line: string, index: number): string | undefined {
  if (index < 2 || line.startsWith("@@")) return "heading";
  return { "+": "added", "-": "removed" }[line.charAt(0)];
}

/** All that Allow would approve. */
export function Detail({ request, whole }: { request: Request; whole: boolean }) {
  if (request.html) return <Markdown html={request.html} />;
  const lines = (request.detail || request.subject).split("\n").slice(0, whole ? undefined : FOLDED_LINES);
  return (
    <pre class="code" dir="ltr">
      {lines.map((line, index) => (
        <span key={index} class={request.format === "diff" ? kindOf(line, index) : undefined}>
          {`${line.replace(INVISIBLE, spelled)}\n`}
        </span>
      ))}
    </pre>
  );
}
