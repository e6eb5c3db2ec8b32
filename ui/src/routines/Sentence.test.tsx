import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Sentence } from "./Sentence";

test("names become chips or their values, and all other braces stay text", () => {
  const text = "{größe} {row.Due date} {constructor} {item} {{item}} {a: 1}";
  const html = renderToStaticMarkup(<Sentence text={text} values={{ item: "<b>{größe}" }} />);
  expect(html.replace(/<var.*?>(.*?)<\/var>/g, "[$1]")).toBe(
    "[größe] [the row’s Due date] [constructor] &lt;b&gt;{größe} {item} {a: 1}",
  );
});
