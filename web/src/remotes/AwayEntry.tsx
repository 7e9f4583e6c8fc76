import { Unplug } from "lucide-preact";
import { commandById, machines, pageId, t } from "@/base";
import { SideEntry } from "@/ui";
import "./AwayEntry.css";

/** In the side list, since a machine without sessions would be missed nowhere else. */
export function AwayEntry() {
  const names = machines.value.filter(({ state }) => state === "offline").map(({ name }) => name);
  if (names.length === 0) return null;
  const words = names.map((name) => t("machines.away", { name })).join(" ");
  return (
    <SideEntry
      name="away"
      icon={Unplug}
      label={t("machines.state.offline")}
      title={words}
      aria-current={pageId.value === "machines" ? "page" : undefined}
      onClick={commandById("page.machines")?.run}
    >
      <span class="away-names ellipsis hint">{names.join(", ")}</span>
    </SideEntry>
  );
}
