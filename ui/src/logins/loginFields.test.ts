import { expect, test } from "vitest";
import { fieldsOf, toDraft } from "./loginFields";

const origins = ["https://shop.example", "https://pay.example"];
const saved = fieldsOf({ id: "1", origins, username: "ann", has_totp: true, stay_signed_in: false });

test("untouched fields keep the saved secrets", () => {
  expect(toDraft(saved)).toEqual({
    id: "1",
    origins,
    username: "ann",
    password: null,
    totp: null,
    stay_signed_in: false,
  });
});

test("a password is sent exactly as typed, and only the checkbox removes a seed", () => {
  expect(toDraft({ ...saved, password: " made up ", seed: " " })).toMatchObject({ password: " made up ", totp: null });
  expect(toDraft({ ...saved, seed: "ABCD", removeSeed: true }).totp).toBe("");
});
