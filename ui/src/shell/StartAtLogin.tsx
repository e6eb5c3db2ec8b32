import { useEffect, useState } from "react";
import { ErrorNote } from "../controls/ErrorNote";
import { SwitchField } from "../controls/fields";
import { setStartAtLogin, startsAtLogin } from "../host/desktop";
import { useAttempt } from "../state/useAttempt";

/** It takes effect at once, as the desktop keeps this choice and Settings do not. */
export function StartAtLogin() {
  const [checked, setChecked] = useState(false);
  const { error, run } = useAttempt();

  useEffect(() => {
    run(startsAtLogin(), setChecked);
  }, [run]);

  return (
    <>
      <SwitchField
        label="Start Errand when I log in"
        hint="It waits in the tray. Schedules run only while Errand does."
        checked={checked}
        onChange={(wanted) => run(setStartAtLogin(wanted).then(startsAtLogin), setChecked)}
      />
      {error && <ErrorNote error={error} />}
    </>
  );
}
