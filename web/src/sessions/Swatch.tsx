import type { Session } from "@/api.gen";

export function Swatch({ session }: { session: Session }) {
  return <span class="swatch" style={{ "--session": session.color }} />;
}
