import { Server } from "lucide-preact";
import { type Command, pageCommand } from "@/base";
import { MachinesPage } from "./MachinesPage";

export const remoteCommands = (): Command[] => [pageCommand("machines", "machines.title", Server, [], MachinesPage)];
