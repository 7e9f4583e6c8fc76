import { t } from "@/base/catalog";
import { Button } from "@/ui/Button";
import { PageFrame } from "@/ui/PageFrame";
import { CheckList, useChecks } from "./CheckList";

export function ChecksPage() {
  const [checks, refresh] = useChecks();
  return (
    <PageFrame
      title={t("checks.title")}
      about={t("checks.about")}
      actions={<Button onClick={refresh}>{t("checks.again")}</Button>}
    >
      {checks && <CheckList checks={checks} onFixed={refresh} />}
    </PageFrame>
  );
}
