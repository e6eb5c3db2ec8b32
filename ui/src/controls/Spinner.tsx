import "./Spinner.css";

/** Sized as an icon. */
export function Spinner() {
  return (
    <svg ref={keepInStep} className="lucide spinner" viewBox="0 0 16 16" fill="currentcolor" aria-hidden="true">
      <circle cx="8" cy="3" r="2.25" />
      <circle cx="3" cy="8" r="2.25" opacity="0.6" />
      <circle cx="8" cy="13" r="2.25" opacity="0.35" />
      <circle cx="13" cy="8" r="2.25" opacity="0.2" />
    </svg>
  );
}

/** Spinners that turn together share their repaints. */
function keepInStep(spinner: SVGElement | null) {
  for (const animation of spinner?.getAnimations() ?? []) animation.startTime = 0;
}
