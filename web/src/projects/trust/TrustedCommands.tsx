import { ShieldCheck, ShieldOff } from "lucide-preact";
import type { Trusted } from "@/api.gen";
import { attempt, folderName, t } from "@/base";
import { Button } from "@/ui";
import { projectsApi } from "../api";
import "./TrustedCommands.css";

/** What one repository may run, exactly as it was shown when it was trusted. */
export function TrustedCommands({ trusted, onChanged }: { trusted: Trusted; onChanged: () => void }) {
  const { path, lines, digest } = trusted;
  const name = folderName(path);
  const holds = lines.length > 0;

  function revoke(button: HTMLElement) {
    button.closest<HTMLElement>(".page-body")?.focus({ preventScroll: true });
    const undo = holds ? () => projectsApi.trust(path, digest).finally(onChanged) : undefined;
    attempt(projectsApi.revoke(path).then(onChanged), { text: t("trust.revoked", { name }), undo });
  }

  return (
    <section class="place list-row trusted" aria-label={path}>
      {holds ? <ShieldCheck /> : <ShieldOff />}
      <div>
        <bdi class="place-name ellipsis">{name}</bdi>
        <p class="hint ellipsis" title={path}>
          {path}
        </p>
      </div>
      <Button label={`${t("trust.revoke")}: ${name}`} onClick={(event) => revoke(event.currentTarget)}>
        {t("trust.revoke")}
      </Button>
      {holds ? (
        <ol class="lines" dir="ltr">
          {lines.map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ol>
      ) : (
        <p class="hint">{t("trust.lapsed")}</p>
      )}
    </section>
  );
}
