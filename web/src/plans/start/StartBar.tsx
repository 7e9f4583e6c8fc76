import { ChevronDown, ChevronUp } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { plural, t } from "@/base";
import { Button, Notice, Progress } from "@/ui";
import "./StartBar.css";

interface Props {
  error?: string;
  warnings: string[];
  busy: boolean;
  /** Buttons. */
  children: ComponentChildren;
}

/** The warnings stand beside Start, so that none is missed. Once read they can be folded away, until a new one comes. */
export function StartBar({ error, warnings, busy, children }: Props) {
  const [folded, setFolded] = useState<string[]>([]);
  const expanded = warnings.some((warning) => !folded.includes(warning));
  return (
    <footer class="start-bar">
      {(error || expanded) && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it
        <section class="notice-stack" aria-label={t("plans.form.warnings")} tabIndex={0}>
          {error && <Notice tone="danger" role="alert" title={<span class="prose">{error}</span>} />}
          {expanded && warnings.map((warning) => <Notice key={warning} title={<span class="prose">{warning}</span>} />)}
        </section>
      )}
      <div class="footer-bar">
        {warnings.length > 0 && !busy && (
          <Button
            look="quiet"
            icon={expanded ? ChevronDown : ChevronUp}
            local
            aria-expanded={expanded}
            onClick={() => setFolded(expanded ? warnings : [])}
          >
            {plural("plans.form.warning_count", warnings.length)}
          </Button>
        )}
        <p role="status">{busy && <Progress>{t("plans.form.starting")}</Progress>}</p>
        {children}
      </div>
    </footer>
  );
}
