import { Circle, Lightbulb } from "lucide-preact";
import type { Session } from "@/api.gen";
import { attempt, catalog, t } from "@/base";
import type { MenuItem } from "@/ui";
import { sessionsApi } from "./api";
import { IDEABOX, sessions, takesNotes } from "./state";
import { lookOf } from "./status";

/** The ideabox and the live sessions, as the items of a menu. */
export function tabChoices(choose: (tab: string) => unknown): (MenuItem & { tab: string })[] {
  const live = sessions.value.filter(takesNotes);
  const all = [{ id: IDEABOX, label: t("ideabox"), icon: Lightbulb }, ...live.map((s) => ({ ...s, ...lookOf(s) }))];
  return all.map(({ id, label, icon }) => ({ tab: id, label, icon, run: () => choose(id) }));
}

export function colorChoices(session: Session): MenuItem[] {
  return Object.entries(session.color_names).map(([name, color]) => ({
    label: catalog.value?.[`color.${name}`] ?? name,
    icon: Circle,
    color,
    checked: color === session.color,
    run: () => attempt(sessionsApi.recolor(session.id, name)),
  }));
}
