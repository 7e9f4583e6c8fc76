import { ImageOff, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { thumbnailUrl } from "../api";
import { t } from "../catalog";
import { fileName } from "../input/attachments";
import { Button } from "./Button";

export function Thumbnail({ path }: { path: string }) {
  const [missing, setMissing] = useState(false);
  if (missing) {
    return (
      <span class="thumbnail missing" title={path}>
        <ImageOff />
        <bdi class="ellipsis">{fileName(path)}</bdi>
      </span>
    );
  }
  return (
    <img
      class="thumbnail"
      src={thumbnailUrl(path)}
      alt={fileName(path)}
      title={path}
      loading="lazy"
      draggable={false}
      onError={() => setMissing(true)}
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
