import { Plus } from "lucide-preact";
import { hintOf, keysOf, t } from "@/base";
import { Button, Shortcut } from "@/ui";
import { openNewSession } from "./NewSessionDialog";

export function NewSessionButton({ look }: { look: "quiet" | "primary" }) {
  const id = "session.new";
  return (
    <Button look={look} icon={Plus} title={hintOf(id)} data-command={id} onClick={() => openNewSession()}>
      <span class="ellipsis">{t("launch.title")}</span>
      <Shortcut keys={keysOf(id)} />
    </Button>
  );
}
