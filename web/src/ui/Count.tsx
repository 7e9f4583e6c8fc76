import { plural } from "@/base";
import "./Count.css";

/** A number in a pill. Zero is not shown. */
export function Count({ count, label, ...rest }: { count: number; label: string; class?: string; title?: string }) {
  if (count === 0) return null;
  return (
    <span class="tab-count" role="img" aria-label={label} {...rest}>
      {count}
    </span>
  );
}

export function UnreadCount({ count }: { count: number }) {
  const label = plural("tabs.unread", count);
  return <Count class="tab-unread" count={count} label={label} title={label} />;
}
