import { useLayoutEffect } from "preact/hooks";

/** The listener of the first render serves for as long as the component stays. */
export function useWindowEvent(type: "focus" | "resize", listener: () => void): void {
  useLayoutEffect(() => {
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  }, []);
}
