import "@fontsource-variable/inter/opsz.css";
import "@fontsource-variable/inter/opsz-italic.css";
import "./styles/tokens.css";
import "./styles/base.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./shell/App";
import { start } from "./state/actions";

// Asked for now, it is there for the first layout, which would otherwise be done twice.
document.fonts.load('1em "Inter Variable"');
start();

// The webview's own menu offers Back and Reload. It is of use only on text.
window.addEventListener("contextmenu", (event) => {
  const onText = (event.target as Element).closest("input, textarea, a") || getSelection()?.toString();
  if (!onText) event.preventDefault();
});

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
