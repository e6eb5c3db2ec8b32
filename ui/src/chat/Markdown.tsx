import { memo } from "react";
import ReactMarkdown, { type Components, type Options } from "react-markdown";
import remarkGfm from "remark-gfm";
import remend from "remend";
import { Citation } from "./Citation";
import { type Citing, remarkCitations } from "./citations";
import { WebLink } from "./WebLink";
import "./Markdown.css";

// Raw HTML shows as text. An image becomes a link, as loading it would tell its host whatever the address holds.
const COMPONENTS: Components = {
  a: ({ href, children }) => <WebLink href={href}>{children}</WebLink>,
  img: ({ src, alt }) => <WebLink href={src}>{alt || "Image"}</WebLink>,
  cite: ({ className, children }) => <Citation number={Number(children)} broken={className === "broken"} />,
  table: ({ children }) => (
    <div className="table-scroller">
      <table>{children}</table>
    </div>
  ),
};

interface MarkdownProps extends Partial<Citing> {
  text: string;
  /** Marks that are still open are closed, so that they do not flash as they stream in. */
  unfinished?: boolean;
}

export const Markdown = memo(function Markdown({ text, unfinished, citable = 0, flags }: MarkdownProps) {
  const plugins: Options["remarkPlugins"] =
    citable || flags ? [remarkGfm, [remarkCitations, { citable, flags }]] : [remarkGfm];
  return (
    <div className="markdown" dir="auto">
      <ReactMarkdown remarkPlugins={plugins} components={COMPONENTS}>
        {unfinished ? remend(text, { linkMode: "text-only", katex: false }) : text}
      </ReactMarkdown>
    </div>
  );
});

/** As plain words, for a preview. */
export function firstLineOf(markdown: string): string {
  return (markdown.trim().split("\n", 1)[0] ?? "").slice(0, 200).replace(/^#+\s|\*\*|`/g, "");
}
