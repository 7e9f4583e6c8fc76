import { post, route } from "@/base";

export const sessionsApi = {
  seen: (session: string) => post(route`sessions/${session}/seen`),
  rename: (session: string, name: string) => post(route`sessions/${session}/rename`, { name }),
  recolor: (session: string, color: string) => post(route`sessions/${session}/recolor`, { color }),
  openTerminal: (session: string) => post(route`sessions/${session}/terminal`),
  closeTab: (session: string) => post(route`sessions/${session}/close`),
  placeTab: (session: string, position: number) => post(route`sessions/${session}/position`, { position }),
};
