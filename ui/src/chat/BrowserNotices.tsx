import { CirclePause } from "lucide-react";
import { DriverButton } from "../browser/DriverButton";
import { SignInOffer } from "../browser/SignInOffer";
import { Banner } from "../controls/Banner";
import type { ThreadId } from "../generated/protocol";
import { drivenBrowser } from "../state/browsers";
import { useShownBrowser, useShownView } from "../state/side";
import { useMirror } from "../state/stores";

/** What the person must know of the browser, even with the live view hidden. */
export function BrowserNotices({ thread }: { thread: ThreadId }) {
  const watched = useShownBrowser(thread);
  const offer = useMirror((mirror) => mirror.browsers[watched]?.sign_in_offer);
  const driven = useMirror((mirror) => drivenBrowser(mirror.browsers, thread));
  const shown = useShownView(thread) === "browser";
  return (
    <>
      {offer && !shown && <SignInOffer key={offer} thread={watched} site={offer} />}
      {driven && (
        <Banner
          icon={CirclePause}
          text={driven === thread ? "Paused while you use the browser." : "A subagent waits while you use its browser."}
        >
          <DriverButton thread={driven} to="agent" />
        </Banner>
      )}
    </>
  );
}
