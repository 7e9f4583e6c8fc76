import type { AriaAttributes } from "preact";
import { commandById, hintOf } from "@/base";
import { Button } from "../Button";

/** A command as an icon, with its keys in the tooltip. */
export function CommandButton({
  id,
  ...state
}: { id: string } & Pick<AriaAttributes, "aria-current" | "aria-pressed">) {
  const { icon, label, run } = commandById(id) ?? {};
  return <Button local icon={icon} label={label} title={hintOf(id)} data-command={id} onClick={run} {...state} />;
}
