import { effect } from "@preact/signals";
import { render } from "preact";
import { language } from "./catalog";
import { listenForShortcuts } from "./input/shortcuts";
import { stayConnected } from "./socket";
import { rescueDrafts } from "./state/drafts";
import { rescueEdits } from "./state/editing";
import { followUrl } from "./state/selection";
import { startClock } from "./time";
import { App } from "./views/App";
import "./styles/index.css";

stayConnected();
followUrl();
rescueDrafts();
rescueEdits();
startClock();
listenForShortcuts();
effect(() => {
  document.documentElement.lang = language();
});
render(<App />, document.body);
