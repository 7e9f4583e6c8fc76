import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import { canReach, type Where } from "@/base";

const Context = createContext<Where>(null);

/** What is inside acts on this machine. While that is out of reach, its buttons are disabled and it asks nothing. */
export function OnMachine({ name, children }: { name: Where; children: ComponentChildren }) {
  return <Context.Provider value={name}>{children}</Context.Provider>;
}

export const useMachine = (): Where => useContext(Context);

/** Whether a request from here can be answered now. */
export const useReach = (): boolean => canReach(useMachine());
