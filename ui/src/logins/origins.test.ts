import { expect, test } from "vitest";
import type { Login } from "../generated/protocol";
import { groupBySite, isUnprotected } from "./origins";

test("only plain http beyond the local network is unprotected", () => {
  const safe = [
    "https://shop.example",
    "http://localhost:81",
    "http://127.0.0.1:81",
    "http://[::1]",
    "http://10.0.0.2",
  ];
  expect(safe.filter(isUnprotected)).toEqual([]);
  const exposed = ["http://shop.example", "http://localhost.example", "http://127.0.0.1.example", "http://172.32.0.1"];
  expect(exposed.filter(isUnprotected)).toEqual(exposed);
});

const login = (username: string, ...origins: string[]): Login => ({
  id: username,
  origins,
  username,
  has_totp: false,
  stay_signed_in: true,
});
const logins = [
  login("zoe", "https://www.shop.example"),
  login("Ann", "https://shop.example", "https://pay.example"),
  login("bob", "http://localhost:8080"),
];
const outline = (search: string) =>
  groupBySite(logins, search).map(({ site, logins }) => `${site}: ${logins.map(({ username }) => username)}`);

test("logins are grouped by site, in order", () => {
  expect(outline("")).toEqual(["localhost:8080: bob", "shop.example: Ann,zoe"]);
});

test("a search looks for each word in the username and every origin", () => {
  expect(outline(" ann PAY ")).toEqual(["shop.example: Ann"]);
  expect(outline("bob shop")).toEqual([]);
});
