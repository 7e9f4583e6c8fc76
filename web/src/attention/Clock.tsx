import { useEffect, useState } from "preact/hooks";
import { moment, stopwatch, t } from "@/base";
import "./Clock.css";

/** The time since a moment, running by the second. */
export function Clock({ since }: { since: string }) {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <time class="clock hint" dateTime={since} title={t("needs.waited", { time: moment(since) })}>
      {stopwatch(now - Date.parse(since))}
    </time>
  );
}
