import { CirclePause } from "lucide-react";
import { DriverButton } from "../browser/DriverButton";
import { SignInOffer } from "../browser/SignInOffer";
import { Banner } from "../controls/Banner";
import type { ThreadId } from "../generated/protocol";
import { useShownView } from "../state/side";
import { useMirror } from "../state/stores";

/** What the person must know of the browser, even with the live view hidden. */
export function BrowserNotices({ thread }: { thread: ThreadId }) {
  const browser = useMirror((mirror) => mirror.browsers[thread]);
  const shown = useShownView(thread) === "browser";
  if (!browser) return null;
  const offer = shown ? null : browser.sign_in_offer;
  return (
    <>
      {offer && <SignInOffer key={offer} thread={thread} site={offer} />}
      {browser.driver !== "agent" && (
        <Banner icon={CirclePause} text="Paused while you use the browser.">
          <DriverButton thread={thread} to="agent" />
        </Banner>
      )}
    </>
  );
}
