// Generated from errand-protocol by `make types`. Do not edit.

export type Activity = "idle" | "running" | "waiting";

export type Answer = { "type": "text", text: string, } | { "type": "approved" } | { "type": "denied" };

/**
 * How questions of approval are answered. No mode lifts a deny.
 */
export type ApproveMode = "ask" | "every" | "all" | "none";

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
visual_mode: boolean, };

/**
 * A thread's browser is closed when it has no tabs.
 */
export type BrowserState = { tabs: Array<Tab>, highlight: Highlight | null, };

export type Command = { "type": "list_threads", search: string | null, } | { "type": "read_thread", thread: ThreadId, } | { "type": "rename_thread", thread: ThreadId, title: string, } | { "type": "delete_thread", thread: ThreadId, } | { "type": "send_message", thread: ThreadId | null, text: string, } | { "type": "edit_message", thread: ThreadId, seq: number, text: string, } | { "type": "continue", thread: ThreadId, } | { "type": "answer_question", thread: ThreadId, question: number, answer: Answer, } | { "type": "stop", thread: ThreadId, } | { "type": "read_browser", thread: ThreadId, } | { "type": "close_browser", thread: ThreadId, } | { "type": "read_screenshot", thread: ThreadId, image: string, } | { "type": "read_settings", } | { "type": "save_settings", settings: Settings, key: KeySource, } | { "type": "discover_models", } | { "type": "list_models", endpoint: Endpoint, } | { "type": "test_connection", endpoint: Endpoint, model: string, };

export type DeltaKind = "text" | "reasoning";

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

export type Endpoint = { base_url: string, key: KeySource, };

export type Entry = {
/**
 * The position in its thread, counted from 1 with no gaps.
 */
seq: number, created_at: number, body: EntryBody, };

export type EntryBody = { "type": "user_message", text: string, } | { "type": "run_started", model: string, time_zone: string, } | { "type": "model_replied" } & ModelReply | { "type": "action_started", call_id: string, summary: string, } | { "type": "action_finished", call_id: string, outcome: Outcome,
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
image: string | null, } | { "type": "screenshot_taken", call_id: string, image: string, } | { "type": "question_asked" } & Question | { "type": "question_answered", question: number, answer: Answer, } | { "type": "rewound", from: number, } | { "type": "run_finished", status: RunStatus, error: ErrandError | null, };

/**
 * What went wrong and what to do about it, each as a whole sentence.
 */
export type ErrandError = { code: ErrorCode, cause: string, next_step: string, };

export type ErrorCode = "invalid_input" | "not_found" | "not_configured" | "model_auth" | "model_unreachable" | "model_timeout" | "model_rate_limited" | "model_rejected" | "model_stream_cut" | "context_overflow" | "no_browser" | "browser_failed" | "keyring" | "storage" | "limit" | "interrupted" | "internal";

export type Event = { "type": "thread_changed", summary: ThreadSummary, } | { "type": "thread_deleted", thread: ThreadId, } | { "type": "entry", thread: ThreadId, entry: Entry, } | { "type": "delta", thread: ThreadId, kind: DeltaKind, text: string, } | { "type": "retrying", thread: ThreadId, error: ErrandError, attempt: number, delay_ms: number, } | { "type": "browser", thread: ThreadId, state: BrowserState, };

/**
 * The element last acted on, in fractions of the frame's width and height.
 */
export type Highlight = {
/**
 * Counts the actions, so that a second one on the same element is seen as new.
 */
action: number, x: number, y: number, width: number, height: number, };

export type KeySource = { "type": "current" } | { "type": "none" } | { "type": "typed", key: string, } | { "type": "environment", variable: string, };

export type ModelReply = { text: string, reasoning: string, calls: Array<ToolCall>, usage: Usage | null, };

export type ModelSettings = {
/**
 * Empty until the first run is done.
 */
base_url: string, name: string,
/**
 * `None` leaves it to the service.
 */
temperature: number | null, context_tokens: number | null,
/**
 * Whether the model may be sent images.
 */
vision: boolean,
/**
 * How long the service may stay silent, before or during a reply.
 */
timeout_seconds: number, };

export type Outcome = "done" | "failed" | "denied" | "skipped" | "stopped" | "unknown";

export type Preset = { name: string, base_url: string, needs_key: boolean, };

export type Question = { call_id: string, kind: QuestionKind, text: string,
/**
 * Suggested answers to a `Text` question. The person may still write their own.
 */
options: Array<string>, };

export type QuestionKind = "text" | "confirmation" | "approval";

/**
 * The answer to the command of the same name.
 */
export type Response = { "type": "list_threads", "value": Array<ThreadSummary> } | { "type": "read_thread", "value": Array<Entry> } | { "type": "rename_thread", "value": null } | { "type": "delete_thread", "value": null } | { "type": "send_message", "value": ThreadId } | { "type": "edit_message", "value": null } | { "type": "continue", "value": null } | { "type": "answer_question", "value": null } | { "type": "stop", "value": null } | { "type": "read_browser", "value": BrowserState } | { "type": "close_browser", "value": null } | { "type": "read_screenshot", "value": string } | { "type": "read_settings", "value": SettingsView } | { "type": "save_settings", "value": SettingsView } | { "type": "discover_models", "value": Array<Discovered> } | { "type": "list_models", "value": Array<string> } | { "type": "test_connection", "value": null };

export type RunStatus = "done" | "failed" | "stopped" | "limited" | "waiting";

export type Settings = { model: ModelSettings, browser: BrowserSettings,
/**
 * Tools that are neither offered nor run, by name.
 */
disabled_tools: Array<string>, approve: ApproveMode,
/**
 * Model calls in one run.
 */
max_steps: number, theme: Theme, };

/**
 * Everything that the settings page shows.
 */
export type SettingsView = {
/**
 * The values in force, the environment's included.
 */
settings: Settings,
/**
 * The `ERRAND_*` variables that override saved values.
 */
overrides: Array<string>,
/**
 * False until there is an endpoint and a model, which means the first run.
 */
configured: boolean,
/**
 * Whether there is a key for the endpoint in force. The key itself never leaves the engine.
 */
has_key: boolean, presets: Array<Preset>, tools: Array<ToolInfo>,
/**
 * The browser that would be started, or why there is none.
 */
browser: string | null, browser_error: ErrandError | null, };

export type Tab = { title: string, url: string, active: boolean, loading: boolean, };

export type Theme = "system" | "light" | "dark";

export type ThreadId = string;

export type ThreadSummary = { id: ThreadId, title: string,
/**
 * Milliseconds since the Unix epoch, like every `*_at`.
 */
created_at: number, updated_at: number, activity: Activity, };

export type ToolCall = {
/**
 * Unique within its thread.
 */
id: string, name: string,
/**
 * As the model wrote them, which need not be valid JSON.
 */
arguments: string, };

export type ToolInfo = { name: string, description: string, group: string, };

export type Usage = { input_tokens: number,
/**
 * The part of `input_tokens` that came from the provider's cache.
 */
cached_tokens: number, output_tokens: number, };
