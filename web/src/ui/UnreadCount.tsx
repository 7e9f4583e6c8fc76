import { plural } from "@/base/catalog";

export function UnreadCount({ count }: { count: number }) {
  if (count === 0) return null;
  const label = plural("tabs.unread", count);
  return (
    <span class="tab-unread" role="img" aria-label={label} title={label}>
      {count}
    </span>
  );
}
