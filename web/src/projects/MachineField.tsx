import { isAway, machineNamed, machineOf, machines, onMachine, t } from "@/base";
import { Field, Select } from "@/ui";

interface Props {
  id: string;
  /** The folder, whose beginning names the machine. */
  path: string;
  /** Where to begin on a machine. Without one, it is the home folder. */
  projects?: { path: string }[];
  onChange: (path: string) => void;
}

/** Above a folder's field. With no other machine there is nothing to choose. */
export function MachineField({ id, path, projects = [], onChange }: Props) {
  if (machines.value.length === 0) return null;
  const chosen = machineNamed(machineOf(path))?.name ?? null;
  const options = machines.value.map(({ name }): [string, string] => [
    name,
    isAway(name) ? `${name} · ${t("machines.state.offline")}` : name,
  ]);

  function choose(name: string) {
    const machine = name || null;
    onChange(projects.find((each) => machineOf(each.path) === machine)?.path ?? onMachine(machine, "~/"));
  }

  return (
    <Field id={id} label={t("machines.one")}>
      <Select id={id} value={chosen ?? ""} options={[["", t("machines.here")], ...options]} onChange={choose} />
    </Field>
  );
}
