import { render } from "preact";
import { followAppearance } from "./appearance";
import { catalog } from "./catalog";
import { hideInputMethodKeys } from "./input/composition";
import { listenForShortcuts } from "./input/shortcuts";
import { isQuick } from "./native";
import { keepToken, signedOutWords } from "./signIn";
import { stayConnected } from "./socket";
import { rescueAnswers } from "./state/answers";
import { rescueDrafts } from "./state/drafts";
import { rescueEdits } from "./state/editing";
import { countBlockedInTitle, reportWhatIsSeen } from "./state/needs";
import { followUrl } from "./state/selection";
import { loaded } from "./state/store";
import { startClock } from "./time";
import { Phrase } from "./ui/Phrase";
import { App } from "./views/App";
import { QuickNote } from "./views/QuickNote";
import "./styles/index.css";

function Root() {
  if (catalog.value && loaded.value) return isQuick ? <QuickNote /> : <App />;
  if (!signedOutWords.value) return null;
  return (
    <main class="empty" style={{ margin: "40vh auto 0", paddingInline: 16 }}>
      <p role="alert">
        <Phrase text={signedOutWords.value} />
      </p>
    </main>
  );
}

keepToken();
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
