import { Minus, Plus } from "lucide-react";
import { Button, IconButton } from "../../controls/Button";

const STEPS = [0.1, 0.25, 0.33, 0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 3, 4];

interface ZoomProps {
  scale: number;
  /** With no scale, the file is to fit the panel. */
  onZoom: (scale?: number) => void;
}

export function Zoom({ scale, onZoom }: ZoomProps) {
  const smaller = STEPS.findLast((step) => step < scale * 0.95) ?? scale;
  const larger = STEPS.find((step) => step > scale * 1.05) ?? scale;
  return (
    <div className="zoom">
      <IconButton label="Zoom out" icon={Minus} onClick={() => onZoom(smaller)} />
      <Button tone="quiet" title="Fit to the panel" onClick={() => onZoom()}>
        {Math.round(scale * 100)}%
      </Button>
      <IconButton label="Zoom in" icon={Plus} onClick={() => onZoom(larger)} />
    </div>
  );
}
