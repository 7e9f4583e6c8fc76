import { Hand } from "lucide-preact";
import { plural } from "../catalog";
import { type Command, commandById, keysOf } from "../input/commands";
import { PAGES } from "../pages";
import { blocked, goToBlocked } from "../state/navigation";
import { pageId } from "../state/selection";
import { Button } from "../ui/Button";

const hint = (command: Command | undefined) => [command?.label, keysOf(command)].filter(Boolean).join(" · ");

function Tool({ id }: { id: string }) {
  const command = commandById(id);
  if (!command) return null;
  return (
    <Button
      look="quiet"
      icon={command.icon}
      label={command.label}
      title={hint(command)}
      data-command={id}
      aria-current={id === `page.${pageId.value}` ? "page" : undefined}
      local
      onClick={command.run}
    />
  );
}

/** Outside the part that scrolls, so that a blocked session shows however many tabs there are. */
function Blocked() {
  const count = blocked.value.length;
  if (count === 0) return null;
  const label = plural("tabs.blocked", count);
  return (
    <button type="button" class="blocked" title={hint(commandById("tab.blocked"))} onClick={goToBlocked}>
      <Hand />
      <span class="blocked-words ellipsis">{label}</span>
      <span class="blocked-count" aria-hidden="true">
        {count}
      </span>
    </button>
  );
}

export function SideTools() {
  return (
    <div class="side-tools">
      <Blocked />
      {["picker", ...PAGES.map(({ id }) => `page.${id}`), "help"].map((id) => (
        <Tool key={id} id={id} />
      ))}
    </div>
  );
}
