import { Copy } from "lucide-preact";
import { copyText, t } from "@/base";
import { Button } from "./Button";
import "./CopyCommand.css";

export function CopyCommand({ command }: { command: string }) {
  return (
    <span class="copy-command">
      <code class="ellipsis">{command}</code>
      <Button icon={Copy} label={t("copy.command", { command })} local onClick={() => copyText(command)} />
    </span>
  );
}
