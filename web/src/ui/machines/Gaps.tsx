import { useEffect, useState } from "preact/hooks";
import { isAway, machines, t } from "@/base";
import { Notice } from "../Notice";
import { Progress } from "../Progress";
import { AwayNotice } from "./AwayNotice";
import { isAwaited, type Part } from "./useGathered";

/** A quicker answer is not worth a line that comes and goes. */
const SLOW_MS = 700;

function Awaited({ name }: { name: string }) {
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), SLOW_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!isSlow) return null;
  return (
    <p class="away-notice" role="status">
      <Progress>{t("machines.awaited", { name })}</Progress>
    </p>
  );
}

function Gap({ part }: { part: Part<unknown> }) {
  const { machine: name, answer, error } = part;
  if (!name) return null;
  if (isAway(name)) return <AwayNotice machine={name} missing={answer === undefined} brief />;
  if (!error) return isAwaited(part) ? <Awaited name={name} /> : null;
  return (
    <div class="away-notice">
      <Notice title={t("machines.failed", { name, reason: error })} />
    </div>
  );
}

/** Above a list that spans machines: whose part is missing or old. Without `parts`, it is made of what was pushed. */
export function Gaps({ parts }: { parts?: Part<unknown>[] }) {
  return (
    <>
      {parts
        ? parts.map((part) => <Gap key={part.machine} part={part} />)
        : machines.value.map(({ name, stale_since }) => (
            <AwayNotice key={name} machine={name} missing={!stale_since} brief />
          ))}
    </>
  );
}
