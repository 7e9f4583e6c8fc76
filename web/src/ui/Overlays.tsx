import { DialogLayer } from "./Dialog";
import { MenuLayer } from "./Menu";
import { Toasts } from "./Toasts";

export const Overlays = () => (
  <>
    <Toasts />
    <MenuLayer />
    <DialogLayer />
  </>
);
