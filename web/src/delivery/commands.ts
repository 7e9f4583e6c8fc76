import { Pause, Play, ScrollText } from "lucide-preact";
import { type Command, command } from "@/base/commands";
import { pageCommand } from "@/base/pages";
import { attempt } from "@/base/toasts";
import { deliveryApi } from "./api";
import { LogPage } from "./LogPage";
import { paused } from "./state";

const togglePause = () => attempt(deliveryApi.pause(!paused.value));

export const deliveryCommands = (): Command[] => [
  pageCommand("log", "decisions.title", ScrollText, ["$mod+Shift+l"], LogPage),
  command("pause", paused.value ? "tray.resume" : "tray.pause", paused.value ? Play : Pause, [], togglePause),
];
