import { useState } from "preact/hooks";
import type { Session } from "@/api.gen";
import { commandById, hintOf } from "@/app/commands";
import { Header } from "@/sessions/SessionHeader";
import { tabElementId } from "@/sessions/SessionList";
import { Button } from "@/ui/Button";
import { useWindowEvent } from "@/ui/useWindowEvent";
import { Divider } from "./Divider";
import { PaneFrame } from "./PaneFrame";
import { layoutOf, shownPanes } from "./state";

/** Panes that would be narrower stand above each other. */
const LEAST_WIDTH_PX = 280;

function PaneCounts({ count }: { count: number }) {
  return (
    <div class="pane-counts">
      {["one", "two", "three"].map((name, index) => {
        const command = commandById(`workspace.${name}`);
        return (
          <Button
            local
            key={name}
            look="quiet"
            icon={command?.icon}
            label={command?.label}
            title={hintOf(command)}
            aria-pressed={count === index + 1}
            onClick={command?.run}
          />
        );
      })}
    </div>
  );
}

export function Workspace({ session }: { session: Session }) {
  const panes = shownPanes(layoutOf(session.id));
  // Known from the start, so that no view is laid out twice.
  const measure = () => document.querySelector("main")?.clientWidth ?? innerWidth;
  const [width, setWidth] = useState(measure);
  const stacked = width / panes.length < LEAST_WIDTH_PX;

  useWindowEvent("resize", () => setWidth(measure()));

  return (
    <div class="workspace" role="tabpanel" aria-labelledby={tabElementId(session.id)}>
      <Header session={session}>
        <PaneCounts count={panes.length} />
      </Header>
      <div class="panes" data-stacked={stacked} style={{ "--session": session.color }}>
        {panes.flatMap((pane, index) => [
          index > 0 && <Divider key={`divider${index}`} session={session.id} index={index} stacked={stacked} />,
          // A pane that moves is made anew: in the document it would lose its scroll position.
          <PaneFrame key={`${index}.${pane.id}`} session={session} pane={pane} index={index} />,
        ])}
      </div>
    </div>
  );
}
