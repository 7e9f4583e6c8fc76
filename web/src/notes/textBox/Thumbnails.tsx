import { ImageOff, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { fileName, isAway, machineOf, pass, t } from "@/base";
import { Button } from "@/ui";
import { thumbnailUrl } from "../api";
import "./Thumbnails.css";

/** A path on another machine begins with its name. */
export function Thumbnail({ path }: { path: string }) {
  // An image takes no headers. One that has loaded keeps its address, and so stays while thenq is away.
  const [loadedFrom, setLoadedFrom] = useState<string>();
  const [failedAt, setFailedAt] = useState<string>();
  const source = loadedFrom ?? (pass.value && !isAway(machineOf(path)) && `${thumbnailUrl(path)}&token=${pass.value}`);
  if (!source || source === failedAt) {
    return (
      <span class="thumbnail missing hint" title={path}>
        <ImageOff />
        <bdi class="ellipsis">{fileName(path)}</bdi>
      </span>
    );
  }
  return (
    <img
      class="thumbnail"
      src={source}
      alt={fileName(path)}
      title={path}
      loading="lazy"
      draggable={false}
      onLoad={() => setLoadedFrom(source)}
      onError={() => setFailedAt(source)}
    />
  );
}

export function Thumbnails({ paths, onRemove }: { paths: string[]; onRemove?: (path: string) => void }) {
  if (paths.length === 0) return null;
  return (
    <ol class="thumbnails" aria-label={t("attach.images")}>
      {paths.map((path) => (
        <li key={path}>
          <Thumbnail path={path} />
          {onRemove && (
            <Button
              look="plain"
              icon={X}
              local
              label={t("attach.remove", { name: fileName(path) })}
              onClick={() => onRemove(path)}
            />
          )}
        </li>
      ))}
    </ol>
  );
}
