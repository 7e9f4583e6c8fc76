import { batch, effect } from "@preact/signals";
import { inUrl, isNative, loaded, type NativeMessage, pageId, route, showPage, writeStored } from "@/base";
import { openReview, reviewedNote } from "@/notes/results/reviewing";
import { openBoard, planShown } from "@/plans/state";
import { branchShown } from "@/review/state";
import { goToTab } from "@/sessions/navigation";
import { selectedTab, wantedTab } from "@/sessions/selection";
import { IDEABOX } from "@/sessions/state";
import { closeDialog } from "@/ui";

export function followUrl(): void {
  addEventListener("hashchange", () =>
    batch(() => {
      wantedTab.value = inUrl("session") ?? IDEABOX;
      branchShown.value = { ...branchShown.value, path: inUrl("path") ?? "" };
      planShown.value = inUrl("plan");
      if (inUrl("page") === "review") openReview(inUrl("note"));
      else showPage(inUrl("page"));
    }),
  );
  effect(() => {
    if (!loaded.value) return;
    if (wantedTab.value !== selectedTab.value) wantedTab.value = IDEABOX;
    writeStored("tab", selectedTab.value);
    const parts = [isNative && "native", route`session=${selectedTab.value}`, pageId.value && `page=${pageId.value}`];
    if (pageId.value === "review" && reviewedNote.value) parts.push(`note=${encodeURIComponent(reviewedNote.value)}`);
    if (pageId.value === "branch") parts.push(`path=${encodeURIComponent(branchShown.value.path)}`);
    if (pageId.value === "board") parts.push(`plan=${encodeURIComponent(planShown.value ?? "")}`);
    history.replaceState(null, "", `/#${parts.filter(Boolean).join("&")}`);
  });
}

/** The native window asks for a tab, a plan or a page. */
export function openRequested(message: NativeMessage): void {
  if (message.type !== "open" || !(message.tab || message.page)) return;
  closeDialog();
  if (message.tab?.startsWith("plan:")) openBoard(message.tab.slice("plan:".length));
  else if (message.tab) goToTab(message.tab);
  if (message.page) showPage(message.page);
}
