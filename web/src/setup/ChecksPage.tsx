import { t } from "@/base";
import { Button, PageFrame } from "@/ui";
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
