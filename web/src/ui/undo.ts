// WebKitGTK keeps an undo history for text boxes but binds no keys to it. This binds them, alike in every browser.
import { toast, withCommandKey } from "@/base";

function commandOf(event: KeyboardEvent): "undo" | "redo" | null {
  if (!withCommandKey(event) || event.altKey) return null;
  // A layout without Latin letters has its shortcuts where the US layout has them.
  const letter = /^\p{ASCII}+$/u.test(event.key)
    ? event.key.toLowerCase()
    : event.code.replace("Key", "").toLowerCase();
  if (letter === "z") return event.shiftKey ? "redo" : "undo";
  return letter === "y" && event.ctrlKey ? "redo" : null;
}

document.addEventListener("keydown", (event) => {
  const box = event.target;
  const command = commandOf(event);
  if (!command || !(box instanceof HTMLTextAreaElement || box instanceof HTMLInputElement)) return;
  if (!box.matches(":read-write")) return;
  // In an empty box the key takes back what the toast tells of.
  if (command === "undo" && !box.value && toast.value?.undo) return;
  event.preventDefault();
  document.execCommand(command);
});
