import { FileCode } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { hintOf, t } from "@/base";
import { Button, lazy } from "@/ui";
import { openBeside } from "./actions";
import { openInPane } from "./openInPane";
import { Placeholder } from "./Placeholder";
import { QueueView } from "./QueueView";
import type { Pane } from "./state";
import { GLOBAL_TODO, type ViewProps } from "./view";

const TerminalView = lazy(async () => (await import("./terminal/TerminalView")).TerminalView);
const Editor = lazy(async () => (await import("./code/Editor")).Editor);
const CodeView = lazy(async () => (await import("./code/CodeView")).CodeView);
const DiffView = lazy(async () => (await import("./code/DiffView")).DiffView);
const TodoView = lazy(async () => (await import("./todo/TodoView")).TodoView);

export function PaneView({ pane, queue, ...props }: ViewProps & { pane: Pane; queue: ComponentChildren }) {
  const { id, view, path } = pane;
  if (view === "queue") return <QueueView {...props}>{queue}</QueueView>;
  if (view === "agent" || view === "shell") return <TerminalView kind={view} {...props} />;
  if (view === "diff") return <DiffView {...props} open={(file, line) => openBeside(props.session.id, file, line)} />;
  if (view === "todo") return <TodoView pane={id} {...props} />;
  if (view === "global") return <Editor path={GLOBAL_TODO} {...props} />;
  if (path) return <CodeView key={path} pane={id} path={path} {...props} />;
  return (
    <Placeholder register={props.register} icon={FileCode} text={t("workspace.no_file")}>
      <Button title={hintOf("workspace.open")} onClick={() => openInPane(props.session.id)}>
        {t("workspace.open_file")}
      </Button>
    </Placeholder>
  );
}
