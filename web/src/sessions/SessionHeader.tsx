import { Ellipsis, PanelsTopLeft, SquareTerminal } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Session } from "@/api.gen";
import { commandById, hintOf } from "@/app/commands";
import { openSessionMenu, openTerminal, SESSION_MENU } from "@/app/sessionMenu";
import { t } from "@/base/catalog";
import { takesNotes } from "@/delivery/holds";
import { shortPath } from "@/projects/paths";
import { Button } from "@/ui/Button";
import { toggleWorkspace } from "@/workspace/actions";
import { layoutOf } from "@/workspace/state";
import { SessionName } from "./SessionName";
import { StatePill } from "./StatePill";
import { StatusChips } from "./StatusChips";

function SessionActions({ session, children }: { session: Session; children: ComponentChildren }) {
  const { open } = layoutOf(session.id);
  return (
    <div class="session-actions">
      {children}
      {session.report === null && (
        <Button
          local
          icon={PanelsTopLeft}
          label={t("workspace.title")}
          title={hintOf(commandById("workspace.toggle"))}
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
        id={SESSION_MENU}
        look="quiet"
        icon={Ellipsis}
        label={t("session.menu")}
        aria-haspopup="menu"
        onClick={() => openSessionMenu(session)}
      />
    </div>
  );
}

/** Its children come before its own buttons. */
export function Header({ session, children }: { session?: Session; children?: ComponentChildren }) {
  if (!session) {
    return (
      <header class="header">
        <h1>{t("ideabox")}</h1>
        <p class="facts">{t("ideabox.about")}</p>
      </header>
    );
  }
  return (
    <header class="header">
      <div class="title-row">
        <span class="swatch" style={{ "--session": session.color }} />
        <SessionName session={session} />
        <StatePill session={session} />
        <SessionActions session={session}>{children}</SessionActions>
      </div>
      <p class="facts">
        <bdi class="ellipsis" dir="ltr" title={session.cwd}>
          {shortPath(session.cwd)}
        </bdi>
        <span>{session.agent_name}</span>
        {takesNotes(session) && <span>{t(session.pane ? "session.in_tmux" : "session.in_terminal")}</span>}
        {takesNotes(session) && session.tty && <span>{session.tty}</span>}
      </p>
      {session.chips && <StatusChips chips={session.chips} />}
    </header>
  );
}
