import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Sentence } from "./Sentence";

test("names become chips, and all other braces stay text", () => {
  const html = renderToStaticMarkup(<Sentence text="{größe} {row.Due date} <b> {{item}} {a: 1}" />);
  expect(html.replace(/<var.*?>(.*?)<\/var>/g, "[$1]")).toBe("[größe] [the row’s Due date] &lt;b&gt; {item} {a: 1}");
});
