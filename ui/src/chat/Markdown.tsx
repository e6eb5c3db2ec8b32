import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import remend from "remend";
import "./Markdown.css";

const PLUGINS = [remarkGfm];

// Raw HTML shows as text. An image becomes a link, as loading it would tell its host whatever the address holds.
const COMPONENTS: Components = {
  a: ({ href, children }) => <WebLink href={href}>{children}</WebLink>,
  img: ({ src, alt }) => <WebLink href={src}>{alt || "Image"}</WebLink>,
  table: ({ children }) => (
    <div className="table-scroller">
      <table>{children}</table>
    </div>
  ),
};

/** With `unfinished`, marks that are still open are closed, so that they do not flash as they stream in. */
export const Markdown = memo(function Markdown({ text, unfinished }: { text: string; unfinished?: boolean }) {
  return (
    <div className="markdown" dir="auto">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {unfinished ? remend(text, { linkMode: "text-only", katex: false }) : text}
      </ReactMarkdown>
    </div>
  );
});

/** The shell hands the address to the person's own browser. */
function WebLink({ href, children }: { href?: string; children: ReactNode }) {
  if (!href || !/^https?:\/\//i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

/** As plain words, for a preview. */
export function firstLineOf(markdown: string): string {
  return (markdown.trim().split("\n", 1)[0] ?? "").slice(0, 200).replace(/^#+\s|\*\*|`/g, "");
}
