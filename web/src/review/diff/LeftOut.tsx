import { EyeOff } from "lucide-preact";
import type { LeftOutPath } from "@/api.gen";
import { plural, t } from "@/base";
import { Fold } from "../Fold";
import "./LeftOut.css";

const MAX_SHOWN = 200;

/** What no checkpoint holds. Those that changed come first. */
export function LeftOut({ paths }: { paths: LeftOutPath[] }) {
  if (paths.length === 0) return null;
  const shown = [...paths].sort((a, b) => Number(b.changed) - Number(a.changed)).slice(0, MAX_SHOWN);
  return (
    <Fold icon={EyeOff} tone="neutral" summary={<span>{plural("left_out.count", paths.length)}</span>}>
      <ul class="left-out">
        {shown.map(({ path, reason, changed }) => (
          <li key={path} class="facts">
            <bdi class="ellipsis" title={path}>
              {path}
            </bdi>
            <span>{t(`left_out.${reason}`)}</span>
            {changed && (
              <span class="fact" data-tone="attention">
                {t("left_out.changed")}
              </span>
            )}
          </li>
        ))}
        {paths.length > MAX_SHOWN && (
          <li class="hint">{t("results.more_files", { count: paths.length - MAX_SHOWN })}</li>
        )}
      </ul>
    </Fold>
  );
}
