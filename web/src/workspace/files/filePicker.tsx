import fuzzysort from "fuzzysort";
import { File, type LucideIcon, PanelsTopLeft } from "lucide-preact";
import { useMemo } from "preact/hooks";
import type { FileList, Session } from "@/api.gen";
import { t } from "@/base";
import { type Found, MAX_SHOWN, openDialog, Picker, useLookup } from "@/ui";
import { workspaceApi } from "../api";
import { hasUnsaved } from "../unsavedFiles";
import { indexed, type PathIndex } from "./pathIndex";
import { type Match, pathSearch, warmUp } from "./pathSearch";
import { recentFiles } from "./recent";
import "./filePicker.css";

interface Extra {
  label: string;
  run: () => unknown;
  icon?: LucideIcon;
}

interface Props {
  session: Session;
  extra: Extra[];
  open: (path: string) => void;
}

type Listed = FileList & { index: PathIndex };

function Mark({ letter, meaning, tone }: { letter: string; meaning: string; tone: string }) {
  return (
    <span class="picker-mark" role="img" data-tone={tone} aria-label={meaning} title={meaning}>
      {letter}
    </span>
  );
}

function finding({ session, extra, open }: Props, list?: Listed): (typed: string) => Found[] {
  const paths = list?.paths ?? [];
  const modified = new Set(list?.modified);
  const recent = new Set(recentFiles(session).filter((path) => paths.includes(path)));
  const search = list ? pathSearch(list.index, [...new Set([...recent, ...modified])], MAX_SHOWN) : () => [];
  function file({ target: path, indexes = [] }: Match): Found {
    const nameAt = path.lastIndexOf("/") + 1;
    return {
      label: path.slice(nameAt),
      hits: indexes.map((index) => index - nameAt),
      detail: path.slice(0, Math.max(nameAt - 1, 0)),
      detailHits: indexes.filter((index) => index < nameAt - 1),
      icon: File,
      marks: [
        hasUnsaved(session.id, path) && <Mark key="U" letter="●" meaning={t("code.unsaved")} tone="attention" />,
        modified.has(path) && <Mark key="M" letter="M" meaning={t("code.modified")} tone="attention" />,
        recent.has(path) && <Mark key="R" letter="R" meaning={t("code.recent")} tone="working" />,
      ],
      run: () => open(path),
    };
  }
  return (typed) => {
    const views = typed ? fuzzysort.go(typed, extra, { key: "label" }).map(({ obj }) => obj) : extra;
    return [...views.map((view) => ({ icon: PanelsTopLeft, ...view })), ...search(typed).map(file)];
  };
}

function FilePicker(props: Props) {
  const { value: list, error } = useLookup(props.session.id, async () => {
    const listed = await workspaceApi.list(props.session.id);
    const index = await indexed(listed.paths);
    await warmUp(index);
    return { ...listed, index };
  });
  const find = useMemo(() => finding(props, list), [list]);
  const cut = list?.cut ? t("code.list_cut", { count: list.paths.length }) : undefined;
  return (
    <Picker
      label={t("code.open")}
      find={find}
      loading={!list && !error}
      remark={error ?? (list ? cut : t("code.listing"))}
    />
  );
}

/** `extra` comes before the files. */
export function pickFile(session: Session, extra: Extra[], open: (path: string) => void): void {
  openDialog(<FilePicker key={session.id} session={session} extra={extra} open={open} />);
}
