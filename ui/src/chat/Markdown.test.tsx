import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";

function html(text: string, unfinished = false) {
  return renderToStaticMarkup(<Markdown text={text} unfinished={unfinished} />).replace(/^<div[^>]*>|<\/div>$/g, "");
}

test("raw HTML stays text", () => {
  expect(html("a <b onclick=x()>b</b>")).toBe("<p>a &lt;b onclick=x()&gt;b&lt;/b&gt;</p>");
});

test("an image is a link, never a request", () => {
  const url = "https://shop.example/a.png";
  expect(html(`![Chart](${url})`)).toBe(
    `<p><a href="${url}" title="${url}" target="_blank" rel="noreferrer">Chart</a></p>`,
  );
});

test.each(["javascript:x()", "file:///notes.txt", "tauri://localhost", "/settings"])("%s is not a link", (url) => {
  expect(html(`[here](${url})`)).toBe("<p>here</p>");
});

test("open marks are closed only while the text streams", () => {
  expect(html("It costs **41", true)).toBe("<p>It costs <strong>41</strong></p>");
  expect(html("It costs **41")).toBe("<p>It costs **41</p>");
});
