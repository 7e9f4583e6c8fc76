import { sessionOf } from "@/sessions/state";
import { refocus, showFile } from "./actions";
import { pickFile } from "./files/filePicker";
import { layoutOf, showView, type ViewName } from "./state";
import { ICONS, nameOf, VIEW_NAMES } from "./viewNames";

/** The picker of views and files, for the pane in use. */
export function pickForPane(id: string): void {
  const session = sessionOf(id);
  if (!session) return;
  const show = (view: ViewName) => {
    showView(id, layoutOf(id).focused, view);
    refocus();
  };
  const views = VIEW_NAMES.map((view) => ({ label: nameOf(view), icon: ICONS[view], run: () => show(view) }));
  pickFile(session, views, (path) => showFile(id, layoutOf(id).focused, path));
}
