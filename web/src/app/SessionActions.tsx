import { Ellipsis, PanelsTopLeft, SquareTerminal } from "lucide-preact";
import type { Session } from "@/api.gen";
import { hintOf, t } from "@/base";
import { openTerminal } from "@/sessions/navigation";
import { takesNotes } from "@/sessions/state";
import { Button } from "@/ui";
import { toggleWorkspace } from "@/workspace/actions";
import { layoutOf } from "@/workspace/state";
import { openSessionMenu, SESSION_MENU } from "./sessionMenu";

/** The buttons in a session's header. */
export function SessionActions({ session }: { session: Session }) {
  const { open } = layoutOf(session.id);
  return (
    <>
      {session.report === null && (
        <Button
          local
          icon={PanelsTopLeft}
          label={t("workspace.title")}
          title={hintOf("workspace.toggle")}
          aria-pressed={open}
          onClick={() => toggleWorkspace(session.id)}
        >
          <span>{t("workspace.title")}</span>
        </Button>
      )}
      {takesNotes(session) && !open && (
        <Button icon={SquareTerminal} label={t("session.open_terminal")} onClick={() => openTerminal(session)}>
          <span>{t("session.terminal")}</span>
        </Button>
      )}
      <Button
        local={session.machine !== null}
        id={SESSION_MENU}
        icon={Ellipsis}
        label={t("session.menu")}
        aria-haspopup="menu"
        onClick={() => openSessionMenu(session)}
      />
    </>
  );
}
