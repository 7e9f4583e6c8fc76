import type { ComponentChildren } from "preact";
import type { Session } from "@/api.gen";
import { shortPath, t } from "@/base";
import { SessionName } from "./SessionName";
import { StatePill } from "./StatePill";
import { StatusChips } from "./StatusChips";
import { Swatch } from "./Swatch";
import { takesNotes } from "./state";
import "./SessionHeader.css";

/** The children are its buttons. */
export function SessionHeader({ session, children }: { session?: Session; children?: ComponentChildren }) {
  if (!session) {
    return (
      <header class="header">
        <h1 class="title">{t("ideabox")}</h1>
        <p class="facts">{t("ideabox.about")}</p>
      </header>
    );
  }
  return (
    <header class="header">
      <div class="title-row">
        <Swatch session={session} />
        <SessionName session={session} />
        <StatePill session={session} />
        <div class="session-actions">{children}</div>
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
