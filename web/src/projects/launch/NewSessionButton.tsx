import { Plus } from "lucide-preact";
import { commandById, hintOf, keysOf } from "@/app/commands";
import { t } from "@/base/catalog";
import { Button } from "@/ui/Button";
import { Shortcut } from "@/ui/Shortcut";
import { openNewSession } from "./NewSessionDialog";

export function NewSessionButton({ look }: { look: "quiet" | "primary" }) {
  const command = commandById("session.new");
  return (
    <Button look={look} icon={Plus} title={hintOf(command)} data-command="session.new" onClick={() => openNewSession()}>
      <span class="ellipsis">{t("launch.title")}</span>
      <Shortcut keys={keysOf(command)} />
    </Button>
  );
}
