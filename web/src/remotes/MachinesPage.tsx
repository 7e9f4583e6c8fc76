import { CircleDashed, Plus, Server, Trash2, Unplug } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import type { Machine } from "@/api.gen";
import { attempt, elapsed, focusPageIfFree, machines, plural, t } from "@/base";
import { deliveryApi } from "@/delivery/api";
import { paused } from "@/delivery/state";
import { Button, Empty, openDialog, PageFrame, Problem, TryNow } from "@/ui";
import { AddMachineDialog } from "./AddMachineDialog";
import { RemoveMachineDialog } from "./RemoveMachineDialog";
import "./MachinesPage.css";

const LOOKS = {
  online: { icon: Server, tone: "good" },
  connecting: { icon: CircleDashed, tone: "neutral" },
  offline: { icon: Unplug, tone: "attention" },
};

function MachineRow({ machine }: { machine: Machine }) {
  const { name, target, command, state, stale_since: since, problem, version, sessions, kept } = machine;
  const { icon: Icon, tone } = LOOKS[state];
  const isOnline = state === "online";
  return (
    <li class="place list-row machine" data-tone={tone}>
      <Icon />
      <p class="machine-name">
        <bdi class="place-name ellipsis">{name}</bdi>
        <bdi class="ellipsis hint" title={[target, command].filter(Boolean).join(" · ")}>
          {target}
        </bdi>
      </p>
      <div class="place-actions">
        {state === "offline" && <TryNow machine={name} />}
        {isOnline && machine.paused && !paused.value && (
          <Button onClick={() => attempt(deliveryApi.pause(false))}>{t("pause.resume")}</Button>
        )}
        <Button
          icon={Trash2}
          label={t("entry.remove", { name })}
          onClick={() => openDialog(<RemoveMachineDialog name={name} />)}
        />
      </div>
      <div class="machine-details">
        <p class="facts">
          <span data-tone={tone}>{t(`machines.state.${state}`)}</span>
          {since && <time dateTime={since}>{t("machines.heard", { age: elapsed(since) })}</time>}
          {machine.paused && <span data-tone="attention">{t("machines.paused")}</span>}
          {(isOnline || sessions > 0) && <span>{plural("projects.sessions", sessions)}</span>}
          {kept > 0 && <span>{plural("machines.kept_count", kept)}</span>}
          {version && <bdi class="ellipsis">thenq {version}</bdi>}
        </p>

        {problem && <Problem text={problem} />}
        {isOnline && !machine.hooked && <Problem text={t("machines.no_hooks", { name })} />}
        {/* These are the remote's own words, so nothing in them is offered as a command. */}
        {machine.faults.map((fault) => (
          <p key={fault} class="prose hint">
            {t("machines.fault", { name, fault })}
          </p>
        ))}
      </div>
    </li>
  );
}

export function MachinesPage() {
  const all = machines.value;
  // The button that had the focus may be gone.
  useLayoutEffect(focusPageIfFree);
  const add = (
    <Button look={all.length > 0 ? "plain" : "primary"} icon={Plus} onClick={() => openDialog(<AddMachineDialog />)}>
      {t("machines.add")}
    </Button>
  );
  return (
    <PageFrame title={t("machines.title")} about={t("machines.about")} actions={all.length > 0 && add}>
      {all.length === 0 ? (
        <Empty icon={Server} title={t("machines.empty.title")} text={t("machines.empty.body")}>
          {add}
        </Empty>
      ) : (
        <ol class="card" aria-label={t("machines.title")}>
          {all.map((machine) => (
            <MachineRow key={machine.name} machine={machine} />
          ))}
        </ol>
      )}
    </PageFrame>
  );
}
