import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import "./Banner.css";

interface BannerProps {
  icon: LucideIcon;
  text: ReactNode;
  tone?: "plain" | "accent";
  /** The buttons that end this state. */
  children: ReactNode;
}

export function Banner({ icon: Icon, text, tone = "plain", children }: BannerProps) {
  return (
    <div className="banner" data-tone={tone}>
      <p role="status">
        <Icon /> <span>{text}</span>
      </p>
      <div className="button-row">{children}</div>
    </div>
  );
}
