import { render } from "preact";
import { followAppearance } from "./appearance";
import { catalog } from "./catalog";
import { hideInputMethodKeys } from "./input/composition";
import { listenForShortcuts } from "./input/shortcuts";
import { isQuick } from "./native";
import { stayConnected } from "./socket";
import { rescueAnswers } from "./state/answers";
import { rescueDrafts } from "./state/drafts";
import { rescueEdits } from "./state/editing";
import { countBlockedInTitle, reportWhatIsSeen } from "./state/needs";
import { followUrl } from "./state/selection";
import { loaded } from "./state/store";
import { startClock } from "./time";
import { App } from "./views/App";
import { QuickNote } from "./views/QuickNote";
import "./styles/index.css";

function Root() {
  if (!catalog.value || !loaded.value) return null;
  return isQuick ? <QuickNote /> : <App />;
}

hideInputMethodKeys();
stayConnected();
followAppearance();
startClock();
if (!isQuick) {
  followUrl();
  rescueDrafts();
  rescueEdits();
  rescueAnswers();
  reportWhatIsSeen();
  countBlockedInTitle();
  listenForShortcuts();
}
render(<Root />, document.body);
