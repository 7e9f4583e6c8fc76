// Made by `python build/web_types.py` from backend/thenq/services/views.py. Do not edit.

export interface Session {
  id: string;
  agent: string;
  agent_name: string;
  label: string;
  color: string;
  state: "asking" | "background" | "busy" | "ended" | "error" | "idle" | "interrupted" | "limited" | "unknown" | "waiting";
  since: string;
  cwd: string;
  pid: number | null;
  pane: string | null;
  conversation: string | null;
  auto: boolean;
  question: string | null;
  auto_used: number;
  route: "inbox" | "next" | "stop_reply" | "tmux" | null;
  hooked: boolean;
  failure: string | null;
}

export interface Note {
  id: string;
  text: string;
  session: string | null;
  status: "armed" | "cut_short" | "deleted" | "done" | "queued" | "running" | "unconfirmed";
  hold: "auto_off" | "background" | "budget" | "busy" | "copy_mode" | "dialog" | "draft" | "editing" | "error" | "interrupted" | "limit" | "no_agent" | "no_route" | "question" | "unconfirmed" | "unknown_screen" | "unread_turn" | null;
  starred: boolean;
  created_at: string;
  sent_at: string | null;
  result: string | null;
  closed_at: string | null;
  project: string | null;
  command: boolean;
  route: "inbox" | "next" | "stop_reply" | "tmux" | null;
  in_box: boolean;
}

export interface LogEntry {
  at: string;
  session: string | null;
  label: string | null;
  note: string | null;
  summary: string | null;
  kind: string;
  reason: string | null;
  message: string;
}

export interface Check {
  name: string;
  status: "error" | "ok" | "warning";
  detail: string;
  fix: string | null;
}

export interface State {
  sessions: Array<Session>;
  notes: Array<Note>;
  settings: Record<string, unknown>;
  problems: Array<string>;
}
