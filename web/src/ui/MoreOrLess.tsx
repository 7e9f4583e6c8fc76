import { t } from "@/base";

export function MoreOrLess({ whole, onChange }: { whole: boolean; onChange: (whole: boolean) => void }) {
  return (
    <button type="button" class="link hint" aria-expanded={whole} onClick={() => onChange(!whole)}>
      {t(whole ? "text.less" : "text.more")}
    </button>
  );
}
