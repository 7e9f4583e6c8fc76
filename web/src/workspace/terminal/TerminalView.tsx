import type { ViewProps } from "../view";

export function TerminalView({ kind }: ViewProps & { kind: "agent" | "shell" }) {
  return <div class="terminal-view" data-kind={kind} />;
}
