import { expect, test } from "vitest";
import { asOnATerminal } from "./terminal";

test("colours are dropped and a progress bar shows once", () => {
  expect(asOnATerminal("\x1b[1;32mFetching\x1b[0m\r\n10%\r55%\r100%\n\nDone\n")).toBe("Fetching\n100%\n\nDone");
});
