import { Circle, Lightbulb } from "lucide-preact";
import type { Session } from "@/api.gen";
import { attempt, catalog, isAway, t } from "@/base";
import type { MenuItem } from "@/ui";
import { sessionsApi } from "./api";
import { placeWords } from "./place";
import { IDEABOX, listedSessions, takesNotes } from "./state";
import { lookOf } from "./status";

/** The ideabox and these sessions, as the items of a menu. */
export function tabItems(sessions: Session[], choose: (tab: string) => unknown): (MenuItem & { tab: string })[] {
  const items = sessions.map((session) => ({
    tab: session.id,
    label: session.label,
    aside: [placeWords(session), isAway(session.machine) && t("machines.state.offline")].filter(Boolean).join(" · "),
    ...lookOf(session),
  }));
  const all = [{ tab: IDEABOX, label: t("ideabox"), icon: Lightbulb }, ...items];
  return all.map((item) => ({ ...item, run: () => choose(item.tab) }));
}

/** The tabs that take a note. */
export const tabChoices = (choose: (tab: string) => unknown) =>
  tabItems(listedSessions.value.filter(takesNotes), choose);

export function colorChoices(session: Session): MenuItem[] {
  return Object.entries(session.color_names).map(([name, color]) => ({
    label: catalog.value?.[`color.${name}`] ?? name,
    icon: Circle,
    color,
    checked: color === session.color,
    run: () => attempt(sessionsApi.recolor(session.id, name)),
  }));
}
