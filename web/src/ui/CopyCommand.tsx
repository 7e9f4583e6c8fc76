import { Copy } from "lucide-preact";
import { t } from "@/base/catalog";
import { attempt } from "@/base/toasts";
import { Button } from "./Button";

export function CopyCommand({ command }: { command: string }) {
  const copy = () => attempt(navigator.clipboard.writeText(command), { text: t("toast.copied") });
  return (
    <span class="copy-command">
      <code class="ellipsis">{command}</code>
      <Button look="quiet" icon={Copy} label={t("copy.command", { command })} local onClick={copy} />
    </span>
  );
}
