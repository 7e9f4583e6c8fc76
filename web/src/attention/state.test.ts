import { deepEqual } from "node:assert/strict";
import { test } from "node:test";
import type { Session } from "@/api.gen";
import { sessions } from "@/sessions/state";
import { waiting } from "./state";

test("sessions wait by urgency, and then by how long, whatever their time zones", () => {
  const needing = (id: string, group: number, time: string) => ({ id, need: { group, since: `2030-01-01T${time}` } });
  const all = [needing("done", 2, "01:00Z"), needing("late", 0, "09:00Z"), needing("early", 0, "10:00+02:00")];
  sessions.value = [...all, { id: "busy", need: null }] as Session[];
  deepEqual(
    waiting.value.map(({ id }) => id),
    ["early", "late", "done"],
  );
});
