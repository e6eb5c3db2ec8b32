import { File, FileQuestionMark } from "lucide-react";
import { Component, lazy, type ReactNode, Suspense } from "react";
import { Markdown } from "../chat/Markdown";
import { Button, IconButton } from "../controls/Button";
import type { ErrandError, Preview } from "../generated/protocol";
import type { ThreadFile } from "../host/files";
import { toError } from "../state/errors";
import { FileIcon } from "./FileIcon";
import { nameOf, sizeInWords } from "./names";
import { Failed, Loading, Placeholder } from "./Placeholder";
import { useFileActions } from "./useFileActions";
import { usePreview } from "./usePreview";
import { ImageView } from "./views/ImageView";
import { TableView } from "./views/TableView";
import "./FilePreview.css";

const DocxView = lazy(() => import("./views/DocxView"));
const HtmlView = lazy(() => import("./views/HtmlView"));
const PdfView = lazy(() => import("./views/PdfView"));
const SlidesView = lazy(() => import("./views/SlidesView"));
const TextView = lazy(() => import("./views/TextView"));

export function FilePreview(file: ThreadFile) {
  const { preview, error, retry } = usePreview(file);
  const { actions, failure } = useFileActions(file);
  const name = nameOf(file.path);
  const loading = <Loading>Opening {name}</Loading>;
  const buttons = actions.map(({ id, label, icon, onClick }) => (
    <Button key={id} icon={icon} onClick={onClick}>
      {label}
    </Button>
  ));
  const failed = (error: ErrandError) => (
    <Failed error={error}>
      <div className="button-row">
        <Button onClick={retry}>Try again</Button>
        {error.code !== "not_found" && buttons.at(-1)}
      </div>
    </Failed>
  );

  return (
    <div ref={takeLostFocus} className="preview" tabIndex={-1}>
      <header>
        <FileIcon path={file.path} />
        <h2 className="truncate" title={file.path}>
          <bdi>{name}</bdi>
        </h2>
        <span className="hint">{preview && sizeInWords(preview.file.size)}</span>
        {actions.map(({ id, label, icon, onClick }) => (
          <IconButton key={id} label={label} icon={icon} onClick={onClick} />
        ))}
      </header>
      {failure}
      {error ? failed(error) : !preview && loading}
      {preview && (
        <Contained key={preview.version} fallback={failed}>
          <Suspense fallback={loading}>
            <Content file={file} preview={preview}>
              <div className="button-row">{buttons}</div>
            </Content>
          </Suspense>
        </Contained>
      )}
    </div>
  );
}

/** The list of files had the keys until the preview took its place. */
function takeLostFocus(preview: HTMLElement | null) {
  if (document.activeElement === document.body) preview?.focus();
}

/** The children are the other ways to get at a file that cannot be shown. */
function Content({
  file,
  preview: { content },
  children,
}: {
  file: ThreadFile;
  preview: Preview;
  children: ReactNode;
}) {
  switch (content.type) {
    case "pdf":
      return <PdfView {...file} />;
    case "docx":
      return <DocxView {...file} />;
    case "image":
      return <ImageView {...file} />;
    case "table":
      return <TableView file={file} {...content} />;
    case "slides":
      return <SlidesView {...content} />;
    case "html":
      return <HtmlView html={content.html} />;
    case "text":
      return <TextView path={file.path} {...content} />;
    case "markdown":
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
        <div className="preview-stage preview-prose" tabIndex={0}>
          <Markdown text={content.text} />
        </div>
      );
    case "empty":
      return (
        <Placeholder icon={File} heading="This file is empty">
          <p>It will show here as soon as something is written to it.</p>
        </Placeholder>
      );
    case "unsupported":
      return (
        <Placeholder icon={FileQuestionMark} heading="No preview for this kind of file">
          <p>Save it, or open it with a program of your own.</p>
          {children}
        </Placeholder>
      );
  }
}

interface ContainedProps {
  fallback: (error: ErrandError) => ReactNode;
  children: ReactNode;
}

/** A view reports a file that it cannot draw by throwing, which must cost only the preview. */
class Contained extends Component<ContainedProps, { error?: ErrandError }> {
  state: { error?: ErrandError } = {};

  static getDerivedStateFromError(thrown: unknown) {
    if (!(thrown instanceof Error)) return { error: toError(thrown) };
    const cause = `The file could not be drawn: ${thrown.message.slice(0, 200).replace(/\.$/, "")}.`;
    return { error: { code: "invalid_input", cause, next_step: "It may be damaged. Try it in another program." } };
  }

  render() {
    return this.state.error ? this.props.fallback(this.state.error) : this.props.children;
  }
}
