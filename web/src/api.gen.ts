// Made by `python build/web_types.py` from backend/thenq/services/views.py. Do not edit.

export interface Limit {
  name: string;
  percent: number;
  resets_at: string | null;
}

export interface Chips {
  model: string | null;
  effort: string | null;
  context_percent: number | null;
  context_tokens: number | null;
  cost_usd: number | null;
  limits: Array<Limit>;
  lines_added: number | null;
  lines_removed: number | null;
  branch: string | null;
  worktree: string | null;
}

export interface Option {
  label: string;
  description: string;
}

export interface Choice {
  question: string;
  options: Array<Option>;
  multiple: boolean;
}

export interface Request {
  id: string;
  tool: string;
  subject: string;
  detail: string;
  format: "diff" | "markdown" | "text";
  html: string | null;
  choices: Array<Choice>;
  answerable: boolean;
}

export interface Need {
  kind: "choice" | "dialog" | "error" | "finished" | "limit" | "permission" | "question";
  group: number;
  since: string;
  words: string;
}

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
  color_source: "agent" | "palette" | "settings" | "theme";
  color_names: Record<string, string>;
  chips: Chips | null;
  need: Need | null;
  request: Request | null;
  activity: "failed" | "finished" | "running" | "thinking" | null;
  tool: string | null;
  project: string;
  tty: string | null;
  moved: boolean;
  question_html: string | null;
  report: string | null;
  resets_at: string | null;
  can_clear: boolean;
  verified: boolean;
  unread: number;
  results_version: string;
}

export interface Awaited {
  summary: string;
  status: "armed" | "cut_short" | "deleted" | "done" | "queued" | "running" | "unconfirmed";
  session: string | null;
}

export interface ChangedFile {
  path: string;
  deleted: boolean;
}

export interface Note {
  id: string;
  text: string;
  session: string | null;
  status: "armed" | "cut_short" | "deleted" | "done" | "queued" | "running" | "unconfirmed";
  hold: "after" | "auto_off" | "background" | "budget" | "busy" | "check" | "clearing" | "copy_mode" | "dialog" | "draft" | "editing" | "error" | "interrupted" | "limit" | "no_agent" | "no_clear" | "no_route" | "parked" | "paused" | "question" | "scheduled" | "unconfirmed" | "unknown_screen" | "unread_turn" | null;
  starred: boolean;
  created_at: string;
  sent_at: string | null;
  result: string | null;
  closed_at: string | null;
  project: string | null;
  command: boolean;
  route: "inbox" | "next" | "stop_reply" | "tmux" | null;
  in_box: boolean;
  offer: string | null;
  reply: boolean;
  hold_detail: string | null;
  waits_for: string | null;
  parked: boolean;
  at: string | null;
  after: string | null;
  awaited: Awaited | null;
  fresh: boolean;
  check: string | null;
  check_state: "failed" | "passed" | "running" | null;
  check_output: string | null;
  ended_at: string | null;
  duration: number | null;
  unread: boolean;
  files: Array<ChangedFile>;
  file_count: number;
  session_label: string | null;
  result_html: string | null;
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
  fixable: boolean;
  label: string | null;
}

export interface Setting {
  key: string;
  kind: "bool" | "choice" | "float" | "int" | "list" | "table" | "text";
  label: string;
  description: string;
  group: string;
  value: unknown;
  default: unknown;
  minimum: number | null;
  maximum: number | null;
  choices: Record<string, string> | null;
}

export interface SettingsPage {
  path: string;
  fields: Array<Setting>;
}

export interface State {
  sessions: Array<Session>;
  notes: Array<Note>;
  settings: Record<string, unknown>;
  problems: Array<string>;
  last_used: string | null;
  paused: boolean;
}
