import { effect, signal } from "@preact/signals";
import { language, settings } from "@/base";

export function followAppearance(): void {
  const root = document.documentElement;
  const query = matchMedia("(prefers-color-scheme: dark)");
  const desktopIsDark = signal(query.matches);
  query.addEventListener("change", () => {
    desktopIsDark.value = query.matches;
  });
  effect(() => {
    const chosen = String(settings.value.theme ?? "auto");
    root.dataset.theme = chosen === "auto" ? (desktopIsDark.value ? "dark" : "light") : chosen;
    root.lang = language();
  });
}
