import type { ComponentChildren } from "preact";
import type { Session } from "@/api.gen";
import { t } from "@/base/catalog";
import { goToTab } from "./navigation";
import { whereabouts } from "./status";

/** Names a session in a list of several, and leads to its tab. */
export function SessionHeading({ session, children }: { session: Session; children?: ComponentChildren }) {
  return (
    <div class="session-heading">
      <span class="swatch" style={{ "--session": session.color }} />
      <h3>
        <button type="button" title={t("needs.open", { tab: session.label })} onClick={() => goToTab(session.id)}>
          <bdi class="ellipsis">{session.label}</bdi>
        </button>
      </h3>
      <span class="where ellipsis" title={session.cwd}>
        {whereabouts(session)}
      </span>
      {children}
    </div>
  );
}
