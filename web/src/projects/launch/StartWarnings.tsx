import { TriangleAlert, X } from "lucide-preact";
import type { Session } from "@/api.gen";
import { t } from "@/base/catalog";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Notice";
import { useLookup } from "@/ui/useLookup";
import { projectsApi } from "../api";
import { besideTrust, setWarnings, startWarnings } from "../state";
import { TrustWarning } from "../TrustWarning";

export function StartWarnings({ session }: { session: Session }) {
  const { id, cwd, start_failure } = session;
  const warned = startWarnings.value[id];
  const pad = useLookup(warned?.trust_warning ? cwd : null, () => projectsApi.launchpad(cwd));
  const others = warned ? besideTrust(warned) : [];
  const dismiss = (
    <Button look="quiet" icon={X} label={t("toast.dismiss")} local onClick={() => setWarnings(id, undefined)} />
  );
  return (
    <>
      {start_failure && session.state === "ended" && (
        <Notice tone="danger" role="alert" icon={TriangleAlert} title={<span class="prose">{start_failure}</span>} />
      )}
      {others.length > 0 && (
        <Notice tone="attention" icon={TriangleAlert} title={<span class="prose">{others.join("\n")}</span>}>
          {dismiss}
        </Notice>
      )}
      <TrustWarning launchpad={pad.value && { ...pad.value, problems: [] }} refresh={pad.refresh} dismiss={dismiss} />
    </>
  );
}
