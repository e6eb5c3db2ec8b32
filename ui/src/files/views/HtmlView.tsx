import { Frame } from "./Frame";

export default function HtmlView({ html }: { html: string }) {
  return (
    <>
      <div className="preview-stage">
        <Frame html={html} title="The page" paper />
      </div>
      <p className="side-footer">Scripts, links and anything from the web are off in a preview.</p>
    </>
  );
}
