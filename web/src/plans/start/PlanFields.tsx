import { useEffect } from "preact/hooks";
import type { Launchpad, PlanPreview } from "@/api.gen";
import { plural, t } from "@/base";
import { FolderField } from "@/projects/FolderField";
import { MachineField } from "@/projects/MachineField";
import { isPath } from "@/projects/paths";
import { useProjects } from "@/projects/useProjects";
import { selectedTab } from "@/sessions/selection";
import { sessionOf } from "@/sessions/state";
import { CodeInput, Field, Input, type Lookup, Select, useLookup } from "@/ui";
import { plansApi } from "../api";
import { change, form, hasAgents, MOST_AGENTS } from "./form";
import "./PlanFields.css";

function Source({ directory }: { directory: string }) {
  const { file, text } = form.value;
  const found = useLookup(isPath(directory) ? directory : null, () => plansApi.files(directory)).value ?? [];
  const files = !file || found.includes(file) ? found : [file, ...found];
  return (
    <Field id="plan-file" label={t("plans.form.plan")}>
      <Select
        id="plan-file"
        value={file}
        options={[["", t("plans.form.paste")], ...files.map((name): [string, string] => [name, name])]}
        onChange={(name) => change({ file: name })}
      />
      {!file && (
        <>
          <textarea
            class="input plan-text"
            aria-label={t("plans.form.text")}
            placeholder={t("plans.form.example")}
            rows={6}
            dir="auto"
            spellcheck={false}
            value={text}
            onInput={(event) => change({ text: event.currentTarget.value })}
          />
          <p>
            {t("plans.form.rules")} {!text && files.length > 0 && plural("plans.form.files", files.length)}
          </p>
        </>
      )}
    </Field>
  );
}

/** `preview` has the defaults for what is left empty. */
export function PlanFields({ pad, preview }: { pad: Lookup<Launchpad>; preview?: PlanPreview }) {
  const { projects, parts } = useProjects();
  const { directory, agents, preset, verify, into } = form.value;
  const presets = pad.value?.presets.map(({ name }) => name) ?? [];

  useEffect(() => {
    const here = sessionOf(selectedTab.value)?.cwd;
    const first = here && isPath(here) ? here : parts[0]?.answer?.[0]?.path;
    if (form.value.directory === null && first) change({ directory: first });
  }, [parts]);

  const moveTo = (typed: string) =>
    typed !== directory && change({ directory: typed, preset: "", ...(form.value.file && { file: "" }) });

  return (
    <div class="plan-fields">
      <MachineField id="plan-machine" path={directory ?? ""} projects={projects} onChange={moveTo} />
      <Field id="plan-project" label={t("launch.project")}>
        <FolderField id="plan-project" value={directory ?? ""} projects={projects} onChange={moveTo} />
        {pad.current && pad.error && <p data-tone="attention">{pad.error}</p>}
      </Field>
      <Source directory={directory ?? ""} />
      <div class="plan-options">
        <Field id="plan-agents" label={t("plans.agents")}>
          <Input
            id="plan-agents"
            type="number"
            min={1}
            max={MOST_AGENTS}
            aria-invalid={!hasAgents(form.value)}
            value={agents}
            onChange={(typed) => change({ agents: typed })}
          />
          {!hasAgents(form.value) && <p data-tone="danger">{t("plans.form.agents_range", { most: MOST_AGENTS })}</p>}
        </Field>
        <Field id="plan-preset" label={t("launch.preset")}>
          <Select
            id="plan-preset"
            value={preset || (pad.value?.default_preset ?? "")}
            options={presets.length > 0 ? presets.map((name) => [name, name]) : [["", t("launch.preset_default")]]}
            onChange={(name) => change({ preset: name })}
          />
        </Field>
        <Field id="plan-verify" label={t("plans.form.verify")}>
          <CodeInput
            id="plan-verify"
            placeholder={preview?.verify ?? t("plans.form.verify_example")}
            value={verify}
            onChange={(typed) => change({ verify: typed })}
          />
        </Field>
        <Field id="plan-into" label={t("plans.form.into")}>
          <CodeInput
            id="plan-into"
            placeholder={preview?.branch ?? t("plans.form.into_example")}
            value={into}
            onChange={(typed) => change({ into: typed })}
          />
        </Field>
      </div>
    </div>
  );
}
