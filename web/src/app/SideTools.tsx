import { PAGES } from "@/base/pages";
import { pageId } from "@/sessions/selection";
import { Button } from "@/ui/Button";
import { commandById, hintOf } from "./commands";

function Tool({ id }: { id: string }) {
  const command = commandById(id);
  if (!command) return null;
  return (
    <Button
      look="quiet"
      icon={command.icon}
      label={command.label}
      title={hintOf(command)}
      data-command={id}
      aria-current={id === `page.${pageId.value}` ? "page" : undefined}
      local
      onClick={command.run}
    />
  );
}

export function SideTools() {
  return (
    <div class="side-tools">
      {[
        "session.new",
        "picker",
        ...PAGES.filter(({ onTop }) => !onTop).map(({ id }) => `page.${id}`),
        "pause",
        "help",
      ].map((id) => (
        <Tool key={id} id={id} />
      ))}
    </div>
  );
}
