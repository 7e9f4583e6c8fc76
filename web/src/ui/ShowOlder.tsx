import { type Key, t } from "@/base";
import { Button } from "./Button";

/** The end of a list that has more. Without `onClick` it has no more. */
export function ShowOlder({ label, onClick, local }: { label: Key; onClick?: (() => void) | false; local?: boolean }) {
  if (!onClick) return null;
  return (
    <Button look="quiet" local={local} onClick={onClick}>
      {t(label)}
    </Button>
  );
}
