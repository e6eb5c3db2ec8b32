import {
  ArrowLeft,
  Ban,
  BookOpen,
  Brain,
  Camera,
  CircleAlert,
  CircleHelp,
  CircleStop,
  Clock,
  Combine,
  Eye,
  FileCheck,
  FilePen,
  FilePlus,
  FileSearch,
  FileText,
  FolderOpen,
  GitFork,
  Globe,
  GraduationCap,
  Keyboard,
  KeyRound,
  ListChecks,
  ListTodo,
  type LucideIcon,
  MousePointer2,
  MoveVertical,
  PanelsTopLeft,
  Plug,
  Replace,
  Scissors,
  Search,
  SkipForward,
  Sparkles,
  SquareTerminal,
  Table,
  TextCursorInput,
  Upload,
  Wrench,
  X,
} from "lucide-react";
import { Spinner } from "../controls/Spinner";
import type { Step } from "./rows";

type Outcome = Step["outcome"];

const OUTCOME_ICONS: Partial<Record<Outcome, LucideIcon>> = {
  failed: CircleAlert,
  denied: Ban,
  skipped: SkipForward,
  stopped: CircleStop,
  unknown: CircleHelp,
};

/** The first pattern that fits the tool's name wins. */
const TOOL_ICONS: [RegExp, LucideIcon][] = [
  [/^mcp_/, Plug],
  [/^task$/, GitFork],
  [/^write_todos$/, ListTodo],
  [/^(remember|search_memory)$/, Brain],
  [/^use_skill$/, GraduationCap],
  [/^propose_skill$/, Sparkles],
  [/^shell$/, SquareTerminal],
  [/^read_file$/, FileText],
  [/^(write_file|create_document)$/, FilePlus],
  [/^edit_file$/, FilePen],
  [/^list_files$/, FolderOpen],
  [/^search_files$/, FileSearch],
  [/^present_file$/, FileCheck],
  [/^merge_pdfs$/, Combine],
  [/^split_pdf$/, Scissors],
  [/^replace_text$/, Replace],
  [/^set_cells$/, Table],
  [/login|credentials/, KeyRound],
  [/back/, ArrowLeft],
  [/navigate|reload/, Globe],
  [/scroll|wheel/, MoveVertical],
  [/click|hover|drag|mouse/, MousePointer2],
  [/type|fill/, TextCursorInput],
  [/select/, ListChecks],
  [/key/, Keyboard],
  [/find|search/, Search],
  [/read/, BookOpen],
  [/screenshot/, Camera],
  [/snapshot|inspect/, Eye],
  [/wait/, Clock],
  [/tabs/, PanelsTopLeft],
  [/upload/, Upload],
  [/close/, X],
];

export function StepIcon({ tool = "", outcome }: { tool?: string; outcome: Outcome }) {
  if (outcome === "running") return <Spinner />;
  const Icon = OUTCOME_ICONS[outcome] ?? TOOL_ICONS.find(([pattern]) => pattern.test(tool))?.[1] ?? Wrench;
  return <Icon />;
}
