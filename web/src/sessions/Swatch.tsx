import type { Session } from "@/api.gen";
import "./Swatch.css";

export function Swatch({ session }: { session: Session }) {
  return <span class="swatch" style={{ "--session": session.color }} />;
}
