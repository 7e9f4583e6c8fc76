import { FileText, PlugZap, Settings, SunMoon } from "lucide-preact";
import { attempt, baseApi, type Command, command, pageCommand } from "@/base";
import { setupApi } from "./api";
import { ChecksPage } from "./ChecksPage";
import { SettingsPage } from "./SettingsPage";

function switchTheme(): void {
  attempt(baseApi.setSetting("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark"));
}

export const setupCommands = (): Command[] => [
  pageCommand("checks", "checks.title", PlugZap, [], ChecksPage),
  pageCommand("settings", "prefs.title", Settings, ["$mod+,"], SettingsPage),
  command("theme", "command.theme", SunMoon, [], switchTheme),
  command("queue.file", "command.queue_file", FileText, [], () => attempt(setupApi.open("queue"))),
];
