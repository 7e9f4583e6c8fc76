import { bare, machineOf } from "@/base";
import "./Label.css";

/** The name of a session or a project. A machine before it is softer. */
export function Label({ name, machine = machineOf(name) }: { name: string; machine?: string | null }) {
  if (!machine) return <>{name}</>;
  return (
    <>
      <span class="label-machine">{machine}:</span>
      {bare(name)}
    </>
  );
}
