// What surrounds the composer before a thread's first message.

import { BookOpen, Newspaper, Scale } from "lucide-react";
import { Button } from "../controls/Button";
import { Logo } from "../controls/Logo";
import { SampleExample } from "../routines/SampleOffer";
import { BrowserDownload } from "../settings/BrowserDownload";
import { COMPOSER_ID, focusField } from "../shell/focus";
import { openSettings, setDraft } from "../state/actions";
import { NEW_THREAD, useSession } from "../state/stores";
import "./NewThread.css";

const EXAMPLES = [
  { icon: Newspaper, task: "Sum up the top five stories on news.ycombinator.com" },
  { icon: Scale, task: "Compare the three cheapest travel books on books.toscrape.com" },
  { icon: BookOpen, task: "Find how to read a CSV file on docs.python.org, with an example" },
];

export function Greeting() {
  return (
    <div className="column greeting">
      <Logo size={52} />
      <h1 className="display">What needs doing?</h1>
      <p>Errand works in a browser of its own. You can watch, steer, take over or stop at any time.</p>
    </div>
  );
}

export function Examples() {
  const noBrowser = useSession((session) => session.view?.browser_error);

  function choose(task: string) {
    setDraft(NEW_THREAD, task);
    focusField(COMPOSER_ID);
  }

  return (
    <div className="column examples">
      {noBrowser ? (
        <BrowserDownload missing={noBrowser}>
          <Button onClick={() => openSettings("browser")}>Open settings</Button>
        </BrowserDownload>
      ) : (
        EXAMPLES.map(({ icon: Icon, task }) => (
          <button key={task} type="button" className="example" onClick={() => choose(task)}>
            <Icon /> {task}
          </button>
        ))
      )}
      {!noBrowser && <SampleExample />}
    </div>
  );
}
