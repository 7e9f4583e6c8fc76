import { Bot, FileCode, GitCompare, Globe, ListOrdered, ListTodo, type LucideIcon, Terminal } from "lucide-preact";
import { t } from "@/base";
import type { ViewName } from "./state";

export const ICONS: Record<ViewName, LucideIcon> = {
  queue: ListOrdered,
  agent: Bot,
  shell: Terminal,
  code: FileCode,
  diff: GitCompare,
  todo: ListTodo,
  global: Globe,
};

export const VIEW_NAMES = Object.keys(ICONS) as ViewName[];

export const nameOf = (view: ViewName): string => t(`workspace.view.${view}`);
