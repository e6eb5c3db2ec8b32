import {
  File,
  FileArchive,
  FileBraces,
  FileCode,
  FileImage,
  FileSpreadsheet,
  FileText,
  type LucideIcon,
  Presentation,
} from "lucide-react";
import { extensionOf } from "./names";
import "./FileIcon.css";

interface Kind {
  name: string;
  icon: LucideIcon;
  hue?: "red" | "blue" | "green" | "orange" | "violet";
}

const KINDS: [RegExp, Kind][] = [
  [/^pdf$/, { name: "PDF", icon: FileText, hue: "red" }],
  [/^(docx?|odt|rtf)$/, { name: "Document", icon: FileText, hue: "blue" }],
  [/^(xls[xmb]?|ods)$/, { name: "Spreadsheet", icon: FileSpreadsheet, hue: "green" }],
  [/^[ct]sv$/, { name: "Table", icon: FileSpreadsheet, hue: "green" }],
  [/^(pptx?|odp)$/, { name: "Presentation", icon: Presentation, hue: "orange" }],
  [/^(png|jpe?g|gif|webp|bmp|svg)$/, { name: "Image", icon: FileImage, hue: "violet" }],
  [/^html?$/, { name: "Web page", icon: FileCode, hue: "orange" }],
  [/^(md|markdown)$/, { name: "Markdown", icon: FileText }],
  [/^(txt|log)$/, { name: "Text", icon: FileText }],
  [/^(jsonl?|ya?ml|toml|xml)$/, { name: "Data", icon: FileBraces }],
  [/^(py|[mc]?js|[jt]sx|ts|sh|rs|go|rb|java|c|cpp|h|css|sql|php)$/, { name: "Code", icon: FileCode }],
  [/^(zip|gz|tgz|tar|7z|rar)$/, { name: "Archive", icon: FileArchive }],
];

export function kindOf(path: string): Kind {
  const extension = extensionOf(path);
  return KINDS.find(([pattern]) => pattern.test(extension))?.[1] ?? { name: "File", icon: File };
}

export function FileIcon({ path }: { path: string }) {
  const { icon: Icon, hue } = kindOf(path);
  return (
    <span className="file-icon" data-hue={hue}>
      <Icon />
    </span>
  );
}
