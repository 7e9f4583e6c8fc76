import type { Session } from "@/api.gen";
import { t } from "@/base";
import { goToTab } from "@/sessions/navigation";
import { Swatch } from "@/sessions/Swatch";
import "./AgentLink.css";

export function AgentLink({ session }: { session: Session }) {
  return (
    <button
      type="button"
      class="link agent-link"
      title={t("needs.open", { tab: session.label })}
      onClick={() => goToTab(session.id)}
    >
      <Swatch session={session} />
      <bdi class="ellipsis">{session.label}</bdi>
    </button>
  );
}
