import { expect, test } from "vitest";
import { tidied } from "./safety";

test("blank lines, repeats and blank rules are not saved", () => {
  const always_ask = [
    { site: " ", words: "" },
    { site: "", words: " archive " },
  ];
  expect(
    tidied({ allowed_sites: [""], blocked_sites: [" a.example", "", "a.example"], always_ask, model_judge: true }),
  ).toEqual({
    allowed_sites: [],
    blocked_sites: ["a.example"],
    always_ask: [{ site: "", words: "archive" }],
    model_judge: true,
  });
});
