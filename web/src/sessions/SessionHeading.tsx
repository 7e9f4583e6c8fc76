import type { ComponentChildren } from "preact";
import type { Session } from "@/api.gen";
import { t } from "@/base";
import { OnMachine } from "@/ui";
import { Label } from "./Label";
import { goToTab } from "./navigation";
import { placeWords } from "./place";
import { Swatch } from "./Swatch";
import { sessionOf } from "./state";
import "./SessionHeading.css";

/** Names a session in a list of several, and leads to its tab. */
export function SessionHeading({ session, children }: { session: Session; children?: ComponentChildren }) {
  return (
    <div class="session-heading">
      <Swatch session={session} />
      <h3>
        <button type="button" title={t("needs.open", { tab: session.label })} onClick={() => goToTab(session.id)}>
          <bdi class="ellipsis">
            <Label name={session.label} machine={session.machine} />
          </bdi>
        </button>
      </h3>
      <span class="where ellipsis hint" title={session.cwd}>
        {placeWords(session)}
      </span>
      <OnMachine name={session.machine}>{children}</OnMachine>
    </div>
  );
}

/** Also for a tab that is gone. */
export function TabHeading({ tab, label }: { tab: string; label?: string | null }) {
  const session = sessionOf(tab);
  if (session) return <SessionHeading session={session} />;
  return (
    <div class="session-heading">
      <h3 class="ellipsis">{label}</h3>
      <span class="where hint">{t("state.ended")}</span>
    </div>
  );
}
