import { Users } from "lucide-preact";
import type { Session } from "@/api.gen";
import { attempt } from "@/base";
import { type MenuItem, menuItem } from "@/ui";
import { plansApi } from "../api";

export const poolItem = ({ id, pool }: Session): MenuItem =>
  pool
    ? menuItem("pools.leave", Users, "", () => attempt(plansApi.leave(id)))
    : menuItem("pools.join", Users, "", () => attempt(plansApi.join(id)));
