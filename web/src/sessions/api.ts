import { post } from "@/base";

export const sessionsApi = {
  seen: (session: string) => post(`sessions/${session}/seen`),
  rename: (session: string, name: string) => post(`sessions/${session}/rename`, { name }),
  recolor: (session: string, color: string) => post(`sessions/${session}/recolor`, { color }),
  openTerminal: (session: string) => post(`sessions/${session}/terminal`),
  closeTab: (session: string) => post(`sessions/${session}/close`),
  placeTab: (session: string, position: number) => post(`sessions/${session}/position`, { position }),
};
