// Generated from errand-protocol by `make types`. Do not edit.

/**
 * Everything that the Logins page shows.
 */
export type Accounts = { logins: Array<Login>, sign_ins: Array<SignIn>,
/**
 * The names of the persistent profiles.
 */
profiles: Array<string>, };

export type Activity = "idle" | "running" | "waiting";

export type Answer = { "type": "text", text: string, } | { "type": "approved" } | { "type": "always" } | { "type": "denied" };

/**
 * The wire format in which a model is asked.
 */
export type Api = "chat" | "responses" | "anthropic" | "ollama";

/**
 * How questions of approval are answered. No mode lifts a deny.
 */
export type ApproveMode = "ask" | "every" | "all" | "none";

/**
 * Adds a question to every action that fits both parts. An empty part fits anything.
 */
export type AskRule = { site: string,
/**
 * Looked for in the name of the control, in any letter case.
 */
words: string, };

export type Asker = { agent: number, title: string, };

/**
 * A file to copy into the thread's folder.
 */
export type Attachment = { "type": "path", path: string, } | { "type": "bytes", name: string, base64: string, };

export type Batch = { id: string, routine: string,
/**
 * The file's name.
 */
file: string, created_at: number,
/**
 * The parameters, in the order of each row's `values`.
 */
columns: Array<string>, rows: Array<BatchRow>,
/**
 * The sentences of the consequential steps that starting it approves.
 */
approves: Array<string>,
/**
 * Some Errand process is running it.
 */
running: boolean,
/**
 * The absolute path of the results sheet, once there is one.
 */
results: string | null, };

export type BatchRequest = { "type": "prepare", name: string, path: string, } | { "type": "read", id: string, } | { "type": "start", id: string, rows: Array<number>, at_once: number, } | { "type": "pause", id: string, } | { "type": "discard", id: string, };

export type BatchRow = {
/**
 * Counted from 1, below the header.
 */
number: number, values: Array<string>, state: RowState, thread: ThreadId | null,
/**
 * Why it failed, or what to check.
 */
note: string, readings: Array<Reading>, files: Array<string>, };

export type BrokenSkill = {
/**
 * The path of its SKILL.md, which is also its id.
 */
file: string, line: number, message: string, source: SkillSource,
/**
 * If it can be edited.
 */
text: string | null, };

export type BrowserDownload = { "type": "idle" } | { "type": "running", received: number, total: number | null, } | { "type": "done", executable: string, } | { "type": "failed", error: ErrandError, };

/**
 * What the person does in the live view. None of it is recorded. Points are fractions of the frame's size.
 */
export type BrowserInput = { "type": "mouse", action: MouseAction, x: number, y: number, button: number, buttons: number, clicks: number, modifiers: Array<string>, } | { "type": "wheel", x: number, y: number, delta_x: number, delta_y: number, } | { "type": "key", key: string, modifiers: Array<string>, } | { "type": "text", text: string, } | { "type": "choose", index: number, } | { "type": "answer_dialog", accept: boolean, text: string | null, } | { "type": "navigate", address: string, } | { "type": "back" } | { "type": "forward" } | { "type": "reload" } | { "type": "new_tab" } | { "type": "select_tab", index: number, } | { "type": "close_tab", index: number, };

export type BrowserSettings = {
/**
 * `None` looks for an installed browser.
 */
executable: string | null,
/**
 * Gives the browser a window of its own.
 */
visible: boolean, viewport_width: number, viewport_height: number, device_scale: number, action_timeout_seconds: number, navigation_timeout_seconds: number,
/**
 * The model sees screenshots with rulers and acts by coordinates only.
 */
visual_mode: boolean,
/**
 * Pages are not told that Errand's own browser is headless, or that a program works it.
 */
ordinary: boolean,
/**
 * For Errand's own browser. Unset, the system's is used.
 */
proxy: Guarded, proxy_bypass: Array<string>,
/**
 * After this long unused, a thread's browser is closed.
 */
idle_minutes: number, source: BrowserSource, remotes: Array<Guarded>, keep: Keep, browserbase_key: Guarded, browserbase_project: string, };

export type BrowserSource = "own" | "running" | "browserbase";

/**
 * A thread's browser is closed when it has no tabs.
 */
export type BrowserState = { tabs: Array<Tab>, highlight: Highlight | null, driver: Driver, dialog: PageDialog | null,
/**
 * A site at which the person has just signed in by hand, and whose sign-in is not kept.
 */
sign_in_offer: string | null,
/**
 * The name of the browser that the tabs are in, if it is not Errand's own.
 */
remote?: string, };

export type Card = {
/**
 * The origin that would be acted on or opened.
 */
site: string,
/**
 * Such as "Clicking Place order".
 */
action: string,
/**
 * Why this needs a yes, as whole sentences.
 */
reason: string, values: Array<CardValue>,
/**
 * The page with the target marked, as the name of a file in the thread's screenshots.
 */
image: string | null, };

export type CardValue = { label: string, value: string, };

export type CheckedAnswer = {
/**
 * Markdown that cites findings as `[1]`, without the flags and sources that `whole` adds.
 */
text: string, flags: Array<Flag>,
/**
 * The answer as it is printed and reported.
 */
whole: string, usage: Usage | null, };

export type ColumnPreview = { name: string, numeric: boolean, };

export type Command = { "type": "list_threads", search: string | null, } | { "type": "read_thread", thread: ThreadId, } | { "type": "rename_thread", thread: ThreadId, title: string, } | { "type": "delete_thread", thread: ThreadId, } | { "type": "send_message", thread: ThreadId | null, text: string, options: MessageOptions, } | { "type": "start_in_profile", profile: string, text: string, options: MessageOptions, } | { "type": "edit_message", thread: ThreadId, seq: number, text: string, model?: ModelChoice, } | { "type": "continue", thread: ThreadId, model?: ModelChoice, } | { "type": "edit_plan", thread: ThreadId, todos: Array<Todo>, } | { "type": "answer_question", thread: ThreadId, question: number, answer: Answer, } | { "type": "provide_credentials", thread: ThreadId, question: number, credentials: Credentials, } | { "type": "stop", thread: ThreadId, } | { "type": "read_browser", thread: ThreadId, } | { "type": "close_browser", thread: ThreadId, } | { "type": "take_over", thread: ThreadId, } | { "type": "send_input", thread: ThreadId, input: BrowserInput, } | { "type": "open_real_window", thread: ThreadId, } | { "type": "hand_back", thread: ThreadId, } | { "type": "answer_sign_in_offer", thread: ThreadId, keep: boolean, } | { "type": "read_screenshot", thread: ThreadId, image: string, } | { "type": "list_files", thread: ThreadId, } | { "type": "preview_file", thread: ThreadId, path: string, } | { "type": "read_rows", thread: ThreadId, path: string, sheet: number, from: number, count: number, } | { "type": "export_thread", thread: ThreadId, format: ExportFormat, } | { "type": "memory", request: MemoryRequest, } | { "type": "skills", request: SkillsRequest, } | { "type": "servers", request: ServersRequest, } | { "type": "routines", request: RoutinesRequest, } | { "type": "schedules", request: SchedulesRequest, } | { "type": "draft_routine", thread: ThreadId, choices: RoutineChoices, } | { "type": "run_routine", name: string, values: { [key in string]: string }, dry_run: boolean, } | { "type": "run_sample", } | { "type": "list_routine_runs", name: string, } | { "type": "batch", request: BatchRequest, } | { "type": "list_batches", name: string, } | { "type": "save_search_key", key: Secret, } | { "type": "read_settings", } | { "type": "save_settings", settings: Settings, key: KeySource, } | { "type": "read_accounts", } | { "type": "save_login", login: LoginDraft, } | { "type": "remove_login", id: string, } | { "type": "import_logins", file: Secret, } | { "type": "sign_out", site: string, } | { "type": "create_profile", name: string, } | { "type": "delete_profile", name: string, } | { "type": "list_permissions", } | { "type": "revoke_permission", permit: Permit, } | { "type": "test_browsers", settings: BrowserSettings, } | { "type": "download_browser", request: DownloadRequest, } | { "type": "discover_models", } | { "type": "list_models", endpoint: Endpoint, } | { "type": "test_connection", endpoint: Endpoint, model: string, };

/**
 * Why the model's context was started afresh.
 */
export type CompactionCause = "nearly_full" | "overflow" | "next_attempt";

/**
 * What makes an action worth a question.
 */
export type Consequence = "pay" | "order" | "send" | "post" | "delete" | "account" | "upload";

/**
 * What the person typed into the secure form.
 */
export type Credentials = { username: string,
/**
 * The password or, where only that was asked for, the one-time code.
 */
secret: Secret, save: boolean, stay_signed_in: boolean, };

export type DeltaKind = "text" | "reasoning";

export type DiaryEntry = { id: string,
/**
 * Such as 2026-03-31.
 */
date: string | null, thread: ThreadId | null, title: string, details: Array<string>, };

/**
 * A model service that is ready to use: a local server that answered, or one with a key in the environment.
 */
export type Discovered = { name: string, base_url: string,
/**
 * The variable that holds its key.
 */
key_variable: string | null,
/**
 * A local server's models. A hosted service is not contacted until the person picks it.
 */
models: Array<string>, };

export type DownloadRequest = "read" | "start" | "cancel";

/**
 * Who works a thread's browser.
 */
export type Driver = "agent" | "person" | "real_window";

/**
 * The list of a native `select`, which is not part of the page's picture, so the window draws it.
 */
export type Dropdown = { options: Array<DropdownOption>,
/**
 * The control's lower left corner and its width, in fractions of the frame's size.
 */
x: number, y: number, width: number, };

export type DropdownOption = { label: string, selected: boolean, disabled: boolean, };

/**
 * How much a model reasons before it answers.
 */
export type Effort = "off" | "low" | "medium" | "high";

export type Endpoint = { base_url: string, key: KeySource,
/**
 * `None` goes by the address.
 */
api: Api | null, };

export type Entry = {
/**
 * The position in its thread, counted from 1 with no gaps.
 */
seq: number, created_at: number, body: EntryBody, };

export type EntryBody = { "type": "user_message", text: string, attachments?: Array<FileInfo>, mode?: TaskMode, } | { "type": "run_started", model: string, time_zone: string,
/**
 * The persistent profile that the thread browses in.
 */
profile?: string, limits?: Limits,
/**
 * The thread's own model, if it has one.
 */
choice?: ModelChoice, } | { "type": "model_replied" } & ModelReply | { "type": "action_started", call_id: string, summary: string, } | { "type": "action_finished", call_id: string, outcome: Outcome,
/**
 * A sentence such as "Clicked Checkout".
 */
summary: string,
/**
 * What the model is told.
 */
text: string,
/**
 * An image that the model asked for, as the name of a file in the thread's screenshots.
 */
image: string | null,
/**
 * Errand's own words to the model, which follow the result outside its fence.
 */
advice?: Array<string>, } | { "type": "screenshot_taken", call_id: string, image: string, } | { "type": "file_presented", file: FileInfo, copy: string | null, } | { "type": "question_asked" } & Question | { "type": "question_answered", question: number, answer: Answer, } | { "type": "private_site_read", site: string, } | { "type": "handed_back", site: string | null, view: string, } | { "type": "plan_written", todos: Array<Todo>, by_person: boolean, } | { "type": "subagent", agent: number, body: EntryBody, } | { "type": "delegated", call_id: string, title: string, description: string, } | { "type": "compacted", cause: CompactionCause,
/**
 * The model's own notes, which `opening` includes.
 */
summary: string, opening: string, keeps_last: boolean, usage: Usage | null, } | { "type": "reviewed" } & Review | { "type": "finding_recorded" } & Finding | { "type": "sent_back",
/**
 * The parts of the objective that have no finding. It is empty the first time, when none is matched yet.
 */
uncovered: Array<string>, text: string, } | { "type": "answered" } & CheckedAnswer | { "type": "reopened", view: string, } | { "type": "routine_started", launch: Launch, task: string, } | { "type": "step_handed_over", number: string, sentence: string, cause: string | null, } | { "type": "step_returned", done: boolean, } | { "type": "routine_finished" } & RoutineResult | { "type": "rewound", from: number, } | { "type": "run_finished", status: RunStatus, error: ErrandError | null, };

/**
 * What went wrong and what to do about it, each as a whole sentence.
 */
export type ErrandError = { code: ErrorCode, cause: string, next_step: string, };

export type ErrorCode = "invalid_input" | "not_found" | "not_configured" | "model_auth" | "model_unreachable" | "model_timeout" | "model_rate_limited" | "model_rejected" | "model_stream_cut" | "context_overflow" | "no_browser" | "browser_failed" | "keyring" | "storage" | "limit" | "routine_stopped" | "interrupted" | "internal";

export type Event = { "type": "thread_changed", summary: ThreadSummary, } | { "type": "thread_deleted", thread: ThreadId, } | { "type": "entry", thread: ThreadId, entry: Entry, } | { "type": "delta", thread: ThreadId, kind: DeltaKind, text: string, } | { "type": "output", thread: ThreadId, text: string, } | { "type": "working", thread: ThreadId, seconds: number, } | { "type": "retrying", thread: ThreadId, error: ErrandError, attempt: number, delay_ms: number, } | { "type": "run_lost", thread: ThreadId, error: ErrandError, } | { "type": "memory_changed" } | { "type": "routines_changed" } | { "type": "batch_changed", id: string, } | { "type": "notice", title: string, text: string, thread: ThreadId | null, } | { "type": "browser", thread: ThreadId, state: BrowserState, };

export type ExportFormat = "json_lines" | "html";

export type FileInfo = {
/**
 * From the thread's folder, with `/` between its parts.
 */
path: string,
/**
 * In bytes.
 */
size: number, modified_at: number, };

/**
 * A claim with the words that bear it out. Its entry has the time.
 */
export type Finding = {
/**
 * What an answer cites it by. It is counted from 1 through the whole thread.
 */
number: number, claim: string,
/**
 * As the source has it, which may differ from the model's quote in spacing, quote marks and case.
 */
quote: string,
/**
 * The source's words on each side of the quote. With it, they are the passage.
 */
before: string, after: string,
/**
 * A page's address, or a file's path in the thread's folder.
 */
address: string, title: string, };

/**
 * Something in an answer that its sources do not bear out.
 */
export type Flag = {
/**
 * A number, or a citation such as `[9]`, as the answer has it.
 */
item: string, sentence: string,
/**
 * Such as "is not in the quotes that its sentence cites".
 */
reason: string, };

/**
 * An address or a key, as typed. Saving moves all that may be secret into the keyring, and leaves the rest in `text`.
 */
export type Guarded = { text: string,
/**
 * Each as `Name: value`.
 */
headers: Array<string>,
/**
 * Names its entry in the keyring.
 */
kept: string | null, };

/**
 * The element last acted on, in fractions of the frame's width and height.
 */
export type Highlight = {
/**
 * Counts the actions, so that a second one on the same element is seen as new.
 */
action: number, x: number, y: number, width: number, height: number, };

export type ImportReport = { added: number, updated: number, unchanged: number,
/**
 * A sentence for each row that was left out, in whole or in part, with its number and the cause.
 */
remarks: Array<string>, };

/**
 * What a thread uses of what is in a running browser already.
 */
export type Keep = "nothing" | "sign-ins" | "tab";

export type KeySource = { "type": "current" } | { "type": "none" } | { "type": "typed", key: string, } | { "type": "environment", variable: string, };

/**
 * What a run was asked to do.
 */
export type Launch = { name: string,
/**
 * A parameter that is left out takes its default.
 */
values: { [key in string]: string },
/**
 * It stops before the first consequential step.
 */
dry_run: boolean, trigger: Trigger,
/**
 * The person has approved this run's consequential steps beforehand. The routine's ceiling still holds.
 */
approved: boolean, };

/**
 * How much one run may take, its subagents included.
 */
export type Limits = {
/**
 * Replies of the model. Side calls, such as a summary, do not count.
 */
steps: number,
/**
 * Waiting for the person does not count.
 */
minutes: number,
/**
 * In US dollars.
 */
cost: number | null, };

/**
 * All of a saved login but its secrets.
 */
export type Login = { id: string,
/**
 * Such as `https://shop.example`. The first is the login's own, and the person added the others.
 */
origins: Array<string>, username: string, has_totp: boolean,
/**
 * Signing in with it keeps the site's sign-in for later threads.
 */
stay_signed_in: boolean, };

export type LoginDraft = {
/**
 * `None` adds a login, or replaces the one with the same first origin and username.
 */
id: string | null,
/**
 * Addresses as typed. Only their origins are kept.
 */
origins: Array<string>, username: string,
/**
 * `None` keeps the saved one.
 */
password: Secret | null,
/**
 * A Base32 seed or an `otpauth:` address. `None` keeps the saved one, and an empty one removes it.
 */
totp: Secret | null, stay_signed_in: boolean, };

export type MemoryFile = { name: string, text: string, notes: Array<MemoryNote>,
/**
 * Why it cannot be read.
 */
problem: ErrandError | null, };

export type MemoryNote = {
/**
 * Its site or its section.
 */
heading: string, text: string, };

/**
 * A change that waits for the person. One that both adds and removes is a correction.
 */
export type MemoryProposal = { id: string, thread: ThreadId, created_at: number, add: MemoryNote | null, remove: MemoryNote | null, };

/**
 * Each is answered with memory as it then stands.
 */
export type MemoryRequest = { "type": "read" } | { "type": "read_diary", search: string, count: number, } | { "type": "approve", id: string, text: string | null, } | { "type": "reject", id: string, } | { "type": "save", file: string, base: string, text: string, } | { "type": "forget", file: string, note: MemoryNote, } | { "type": "delete_diary_entry", id: string, };

export type MemoryView = { folder: string,
/**
 * Oldest first.
 */
proposals: Array<MemoryProposal>,
/**
 * Why the proposals cannot be read.
 */
problem: ErrandError | null, files: Array<MemoryFile>,
/**
 * Empty unless it was asked for.
 */
diary: Array<DiaryEntry>, };

/**
 * What goes with a message besides its words.
 */
export type MessageOptions = { attachments: Array<Attachment>, mode: TaskMode,
/**
 * The thread's model from the next run on. `None` keeps the one that it has.
 */
model?: ModelChoice, };

/**
 * A model other than the one in Settings.
 */
export type ModelChoice = {
/**
 * Empty for the service in Settings.
 */
base_url: string, name: string, };

export type ModelReply = { text: string, reasoning: string, calls: Array<ToolCall>, usage: Usage | null, };

export type ModelSettings = {
/**
 * Empty until the first run is done.
 */
base_url: string, name: string,
/**
 * `None` goes by the address.
 */
api: Api | null,
/**
 * `None` leaves it to the model.
 */
effort: Effort | null,
/**
 * `None` is `Native`, unless the service says that the model has no tool calling.
 */
tool_calls: ToolCalls | null,
/**
 * `None` leaves it to the service.
 */
temperature: number | null,
/**
 * `None` asks a local server.
 */
context_tokens: number | null,
/**
 * Whether the model may be sent images.
 */
vision: boolean,
/**
 * A short prompt, few tools and small pages. `None` chooses by the context size.
 */
compact: boolean | null,
/**
 * `None` gives subagents their thread's model.
 */
subagent: ModelChoice | null,
/**
 * How long the service may stay silent, before or during a reply.
 */
timeout_seconds: number,
/**
 * Unset, the system's is used. A service on this computer is always reached directly.
 */
proxy: Guarded,
/**
 * By the name of the model.
 */
prices: { [key in string]: Price }, };

export type MouseAction = "down" | "move" | "up";

export type Outcome = "done" | "failed" | "denied" | "skipped" | "stopped" | "unknown";

/**
 * A routine in words. In every sentence, `{name}` stands for a parameter or a value.
 */
export type Outline = { task: string, parameters: Array<ParameterInfo>, steps: Array<StepInfo>,
/**
 * The names of the values that a run reads.
 */
values: Array<string>, sites: Array<string>, };

/**
 * A question that the page asks in a box of the browser's own.
 */
export type PageDialog = {
/**
 * `alert`, `confirm`, `prompt` or `beforeunload`.
 */
kind: string, message: string, default_text: string, };

export type ParameterInfo = { name: string, default: string,
/**
 * It takes a date, or words such as "first day of last month".
 */
is_date: boolean,
/**
 * It takes the path of a file.
 */
is_file: boolean,
/**
 * What the default comes to today.
 */
today: string, };

/**
 * A permit that lasts until it is revoked.
 */
export type Permission = { permit: Permit,
/**
 * Such as "Posting on wiki.example".
 */
description: string, created_at: number, };

/**
 * Something that the person has opened to the agent.
 */
export type Permit = { "type": "site", site: string, } | { "type": "login", login: string, } | { "type": "login_at", login: string, origin: string, } | { "type": "login_within", login: string, site: string, } | { "type": "remote", browser: string, site: string, } | { "type": "tool", server: string, tool: string, } | { "type": "action", site: string, consequence: Consequence, } | { "type": "step", routine: string, step: string, site: string, consequence: Consequence, };

export type Preset = { name: string,
/**
 * Empty where each customer has their own.
 */
base_url: string, needs_key: boolean, };

export type Preview = {
/**
 * As it was when it was read.
 */
file: FileInfo, content: PreviewContent, };

/**
 * The window draws a PDF, a DOCX and an image by itself, from their bytes.
 */
export type PreviewContent = { "type": "pdf" } | { "type": "docx" } | { "type": "image" } | { "type": "table", sheets: Array<SheetPreview>,
/**
 * Only the start of a large file has been read. Asking again waits for the whole of it.
 */
partial: boolean, } | { "type": "slides",
/**
 * In CSS pixels.
 */
width: number, height: number, slides: Array<SlidePreview>, } | { "type": "html", html: string, } | { "type": "markdown", text: string, } | { "type": "text", text: string,
/**
 * Why this is not the whole file, or not its usual form.
 */
note: string | null, } | { "type": "empty" } | { "type": "unsupported" };

/**
 * In US dollars for a million tokens. It is known once `input` and `output` are.
 */
export type Price = { input: number | null,
/**
 * `None` counts them as any other input.
 */
cached: number | null, output: number | null, };

export type Question = { call_id: string, kind: QuestionKind, text: string,
/**
 * Suggested answers to a `Text` question. The person may still write their own.
 */
options: Array<string>,
/**
 * What an approval would let through, as Errand read it from the page.
 */
card?: Card,
/**
 * The words for `Answer::Always`, where that may be chosen.
 */
always?: string,
/**
 * What a `Credentials` question asks for.
 */
sign_in?: SignInRequest,
/**
 * The subagent that asks. Only one question waits at a time.
 */
asker?: Asker, };

export type QuestionKind = "text" | "confirmation" | "approval" | "personal_approval" | "credentials" | "takeover" | "plan";

/**
 * A value from a named place on a page.
 */
export type Reading = { name: string, text: string, number: number | null, };

/**
 * What the model did in place of the steps that failed.
 */
export type Repair = { thread: ThreadId, changes: Array<StepChange>, };

export type Repetition = {
/**
 * Such as "each row whose Date is in {month}, on every page".
 */
rule: string,
/**
 * The rows that the thread acted on.
 */
rows: Array<string>,
/**
 * Whether the outline repeats. If not, it acts on just those rows.
 */
chosen: boolean, };

/**
 * The answer to the command of the same name.
 */
export type Response = { "type": "list_threads", "value": Array<ThreadSummary> } | { "type": "read_thread", "value": Array<Entry> } | { "type": "rename_thread", "value": null } | { "type": "delete_thread", "value": null } | { "type": "send_message", "value": ThreadId } | { "type": "start_in_profile", "value": ThreadId } | { "type": "edit_message", "value": null } | { "type": "continue", "value": null } | { "type": "edit_plan", "value": null } | { "type": "answer_question", "value": null } | { "type": "provide_credentials", "value": null } | { "type": "stop", "value": null } | { "type": "read_browser", "value": BrowserState } | { "type": "close_browser", "value": null } | { "type": "take_over", "value": null } | { "type": "send_input", "value": Dropdown | null } | { "type": "open_real_window", "value": null } | { "type": "hand_back", "value": null } | { "type": "answer_sign_in_offer", "value": null } | { "type": "read_screenshot", "value": string } | { "type": "list_files", "value": Array<FileInfo> } | { "type": "preview_file", "value": Preview } | { "type": "read_rows", "value": Array<Array<string>> } | { "type": "export_thread", "value": string } | { "type": "memory", "value": MemoryView } | { "type": "skills", "value": SkillsView } | { "type": "servers", "value": ServersView } | { "type": "routines", "value": RoutinesView } | { "type": "schedules", "value": SchedulesView } | { "type": "draft_routine", "value": RoutineDraft } | { "type": "run_routine", "value": ThreadId } | { "type": "run_sample", "value": ThreadId } | { "type": "list_routine_runs", "value": Array<RoutineRun> } | { "type": "batch", "value": Batch } | { "type": "list_batches", "value": Array<Batch> } | { "type": "save_search_key", "value": null } | { "type": "read_settings", "value": SettingsView } | { "type": "save_settings", "value": SettingsView } | { "type": "read_accounts", "value": Accounts } | { "type": "save_login", "value": Login } | { "type": "remove_login", "value": null } | { "type": "import_logins", "value": ImportReport } | { "type": "sign_out", "value": null } | { "type": "create_profile", "value": null } | { "type": "delete_profile", "value": null } | { "type": "list_permissions", "value": Array<Permission> } | { "type": "revoke_permission", "value": null } | { "type": "test_browsers", "value": Array<string> } | { "type": "download_browser", "value": BrowserDownload } | { "type": "discover_models", "value": Array<Discovered> } | { "type": "list_models", "value": Array<string> } | { "type": "test_connection", "value": null };

export type Review = {
/**
 * Counted from 1.
 */
attempt: number, of: number, verdict: ReviewVerdict, parts: Array<ReviewedPart>,
/**
 * What the reviewer wrote besides the parts, or why there was no review.
 */
remark: string, usage: Usage | null, };

export type ReviewVerdict = "passed" | "failed" | "unclear";

export type ReviewedPart = { met: boolean,
/**
 * The part of the task, with what shows it to be met or what is missing.
 */
text: string, };

/**
 * What the person decided on seeing a draft.
 */
export type RoutineChoices = {
/**
 * For each of the draft's repetitions, whether to repeat for every matching row. One left out is as suggested.
 */
repeat: Array<boolean>, folder: string | null, };

/**
 * A routine as it would be saved.
 */
export type RoutineDraft = { outline: Outline, repetitions: Array<Repetition>,
/**
 * Sentences on what was left out, and why.
 */
remarks: Array<string>, };

export type RoutineInfo = { name: string,
/**
 * Its file, and all that is in it.
 */
path: string, text: string,
/**
 * Empty if there is a `fault`.
 */
outline: Outline,
/**
 * Why the file cannot be read as a routine.
 */
fault: ErrandError | null, folder: string | null, ceiling: number | null,
/**
 * It waits to be accepted or rejected.
 */
repair: Repair | null, last_run: RoutineRun | null, };

export type RoutineResult = {
/**
 * What it did, as Markdown that no model wrote.
 */
answer: string, readings: Array<Reading>,
/**
 * Absolute paths: the copies in the routine's folder, or else the thread's own files.
 */
files: Array<string>,
/**
 * How many consequential steps it set going.
 */
deeds: number,
/**
 * A model repaired a step, and the change waits for the person.
 */
repaired: boolean, };

/**
 * It outlasts its thread.
 */
export type RoutineRun = { thread: ThreadId, launch: Launch, started_at: number, finished_at: number | null,
/**
 * `None` while it runs.
 */
status: RunStatus | null, error: ErrandError | null, result: RoutineResult, };

export type RoutinesRequest = { "type": "read" } | { "type": "save", thread: ThreadId, name: string, choices: RoutineChoices, replace: boolean, } | { "type": "edit", name: string, text: string, } | { "type": "import", path: string, name: string | null, replace: boolean, } | { "type": "export", name: string, path: string, } | { "type": "remove", name: string, } | { "type": "set_folder", name: string, folder: string | null, } | { "type": "allow", name: string, ceiling: number | null, } | { "type": "disallow", name: string, } | { "type": "settle_repair", name: string, accept: boolean, };

export type RoutinesView = {
/**
 * In order of name.
 */
routines: Array<RoutineInfo>, };

export type RowState = "waiting" | "running" | "needs_person" | "done" | "failed" | "skipped" | "unknown";

export type RunStatus = "done" | "failed" | "stopped" | "limited" | "waiting";

/**
 * A site in these lists is a host, with or without a port, and covers its subdomains.
 */
export type SafetySettings = {
/**
 * If there are any, no request goes to another site.
 */
allowed_sites: Array<string>, blocked_sites: Array<string>, always_ask: Array<AskRule>,
/**
 * The model is asked, apart from its run, whether an action that would pass deserves a question.
 */
model_judge: boolean, };

export type Schedule = { timing: Timing,
/**
 * An IANA name. `None` follows the computer's own.
 */
time_zone: string | null, values: { [key in string]: string }, watch: Watch | null, paused: boolean, };

export type ScheduleInfo = { name: string, schedule: Schedule,
/**
 * Such as "Every Monday at 09:00".
 */
in_words: string,
/**
 * `None` while it is paused.
 */
next_run_at: number | null, };

export type SchedulesRequest = { "type": "read" } | { "type": "set", name: string, schedule: Schedule | null, };

export type SchedulesView = { schedules: Array<ScheduleInfo>, };

export type SearchService = "duckduckgo" | "searxng" | "brave";

export type SearchSettings = { service: SearchService, searxng_url: string, };

/**
 * Text that is left out of `Debug`.
 */
export type Secret = string;

export type ServerInfo = { name: string,
/**
 * Its command line or address, with any key masked.
 */
summary: string,
/**
 * The names of its environment variables or headers. Their values never leave the engine.
 */
value_names: Array<string>, state: ServerState, tools: Array<ServerTool>,
/**
 * How many more tools it has than Errand offers.
 */
tools_left_out: number, };

/**
 * As this process knows it.
 */
export type ServerState = { "type": "off" } | { "type": "idle" } | { "type": "connected" } | { "type": "failed", error: ErrandError, };

export type ServerTool = { name: string, description: string, };

export type ServersRequest = { "type": "read" } | { "type": "add", json: Secret, } | { "type": "refresh", name: string, } | { "type": "switch", name: string, on: boolean, } | { "type": "remove", name: string, };

export type ServersView = { servers: Array<ServerInfo>, };

export type Settings = { model: ModelSettings, browser: BrowserSettings, search: SearchSettings,
/**
 * Tools that are neither offered nor run, by name.
 */
disabled_tools: Array<string>, approve: ApproveMode, safety: SafetySettings,
/**
 * Model calls in one run.
 */
max_steps: number,
/**
 * Of work in one run. Waiting for the person does not count.
 */
max_minutes: number,
/**
 * In US dollars, for one run. It needs the model's price.
 */
max_cost: number | null,
/**
 * How many subagents work at once.
 */
max_subagents: number,
/**
 * How the composer's switch for a plan starts out.
 */
plan_first: boolean,
/**
 * The same for Ralph mode.
 */
ralph: boolean, ralph_attempts: number,
/**
 * After a run, the model is asked what is worth remembering.
 */
reflect: boolean,
/**
 * It gets a copy of each presented file.
 */
output_folder: string | null, theme: Theme, };

/**
 * Everything that the settings page shows.
 */
export type SettingsView = {
/**
 * The values in force, the environment's included.
 */
settings: Settings,
/**
 * The variables that override saved values.
 */
overrides: Array<string>,
/**
 * False until there is an endpoint and a model, which means the first run.
 */
configured: boolean,
/**
 * Whether there is a key for the endpoint in force. The key itself never leaves the engine.
 */
has_key: boolean,
/**
 * The endpoints for which a key has been saved.
 */
keyed_addresses: Array<string>, presets: Array<Preset>, tools: Array<ToolInfo>,
/**
 * The browser that would be started, or why there is none.
 */
browser: string | null, browser_error: ErrandError | null, };

/**
 * A row is its number in the file, and then a text for each column.
 */
export type SheetPreview = { name: string, hidden: boolean,
/**
 * The lines above the header.
 */
title: Array<string>, columns: Array<ColumnPreview>,
/**
 * How many more there are than can be shown.
 */
columns_left_out: number, row_count: number, first_rows: Array<Array<string>>, };

/**
 * A site at which Errand stays signed in.
 */
export type SignIn = { site: string, updated_at: number, };

export type SignInRequest = {
/**
 * The only origin that what is typed will go to.
 */
origin: string,
/**
 * The other sites whose pages hold the form in a frame.
 */
embedders: Array<string>,
/**
 * Only a one-time code is wanted.
 */
code_only: boolean,
/**
 * The account of a saved login that `Answer::Approved` would try, as after the keyring has been unlocked.
 */
saved_username: string | null,
/**
 * The remote browser that what is typed would pass through.
 */
remote?: string, };

export type SkillInfo = { id: string, name: string, description: string, source: SkillSource,
/**
 * Where the skill of the same name is that this one hides.
 */
hides: SkillSource | null, on: boolean,
/**
 * Its whole SKILL.md.
 */
text: string,
/**
 * The paths of its other files.
 */
files: Array<string>, };

export type SkillSource = "own" | "shared" | "shipped";

export type SkillsRequest = { "type": "read" } | { "type": "save", id: string | null, text: string, } | { "type": "import", path: string, replace: boolean, } | { "type": "switch", name: string, on: boolean, } | { "type": "delete", id: string, };

export type SkillsView = {
/**
 * One for each name, in order of precedence.
 */
skills: Array<SkillInfo>, broken: Array<BrokenSkill>,
/**
 * Where the person's own are kept.
 */
folder: string,
/**
 * Nothing was imported, because the person has a skill of this name.
 */
taken: string | null, };

export type SlidePreview = { html: string, notes: string, hidden: boolean, };

export type StepChange = { number: string, cause: string, before: string, after: Array<string>, };

export type StepInfo = {
/**
 * "3", or "3.1" for the first step that step 3 repeats.
 */
number: string, kind: StepKind,
/**
 * Such as "Type {item} into Search".
 */
sentence: string,
/**
 * Such as "A file is downloaded".
 */
check: string | null, optional: boolean, consequence: Consequence | null,
/**
 * The person has let it run unasked.
 */
allowed: boolean, };

export type StepKind = "open" | "sign_in" | "click" | "fill" | "repeat" | "read" | "file" | "model" | "other";

export type Tab = { title: string, url: string, active: boolean, loading: boolean, };

/**
 * It is set by the message that starts a run, and lasts until the next such message.
 */
export type TaskMode = {
/**
 * Nothing acts until the person has approved a plan.
 */
plan_first: boolean,
/**
 * Ralph mode: each attempt is reviewed, and the task is tried up to this many times.
 */
attempts: number | null,
/**
 * The answer is written from recorded findings alone, and checked against them.
 */
research: boolean, };

export type Theme = "system" | "light" | "dark";

export type ThreadId = string;

export type ThreadSummary = { id: ThreadId, title: string,
/**
 * Milliseconds since the Unix epoch, like every `*_at`.
 */
created_at: number, updated_at: number, activity: Activity,
/**
 * The routine that made it.
 */
routine?: string,
/**
 * A schedule or a batch made it, so the list shows it only while it waits for the person.
 */
unattended?: boolean, };

/**
 * A `time` is `HH:MM`.
 */
export type Timing = { "type": "hourly", minute: number, } | { "type": "daily", time: string, } | { "type": "weekly", days: Array<number>, time: string, } | { "type": "monthly", day: number, time: string, } | { "type": "cron", expression: string, };

export type Todo = { content: string, status: TodoStatus,
/**
 * It can run side by side with its neighbours that are marked so too.
 */
parallel: boolean, };

export type TodoStatus = "pending" | "in_progress" | "completed";

export type ToolCall = {
/**
 * Unique within its thread.
 */
id: string, name: string,
/**
 * As the model wrote them, which need not be valid JSON.
 */
arguments: string, };

export type ToolCalls = "native" | "json";

export type ToolInfo = { name: string, description: string, group: string, };

export type Trigger = "person" | "schedule" | "batch";

export type Usage = { input_tokens: number,
/**
 * The part of `input_tokens` that came from the provider's cache.
 */
cached_tokens: number, output_tokens: number,
/**
 * In US dollars, if the model's price was known.
 */
cost?: number, };

export type Watch = {
/**
 * One of the values that the routine reads.
 */
value: string, condition: WatchCondition, };

export type WatchCondition = { "type": "changes" } | { "type": "below", number: number, } | { "type": "above", number: number, } | { "type": "contains", text: string, };
