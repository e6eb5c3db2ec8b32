//! The steps that a thread took, just as it took them: those that worked, without the mere looks.

use std::collections::HashMap;
use std::sync::LazyLock;

use errand_agent::in_force;
use errand_protocol::{Aftereffect, Answer, Consequence, Element, Entry, EntryBody, Outcome, ToolCall, Trace};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use regex::Regex;
use serde_json::{Map, Value};
use url::Url;

use crate::Action;
use crate::format::{Place, Table, Target};
use crate::text::pattern;

/// These change something, and need nothing of the page but that it is the right one.
const AS_THEY_ARE: [&str; 17] = [
    "browser_press_key",
    "browser_handle_dialog",
    "browser_navigate_back",
    "browser_navigate_forward",
    "browser_reload",
    "browser_resize",
    "browser_pdf_save",
    "browser_write_cells",
    "browser_drag",
    "browser_mouse_drag_xy",
    "write_file",
    "edit_file",
    "merge_pdfs",
    "split_pdf",
    "replace_text",
    "set_cells",
    "request_takeover",
];
const ON_A_FILE: [&str; 3] = ["present_file", "replace_text", "set_cells"];

#[derive(Default)]
pub(super) struct Errand {
    /// All that the person said.
    pub(super) task: String,
    pub(super) answer: String,
    pub(super) today: Date,
    pub(super) taken: Vec<Taken>,
    pub(super) remarks: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Taken {
    /// Its texts are as they were given, and its target is empty.
    pub(super) action: Action,
    pub(super) element: Option<Element>,
    pub(super) from: String,
    pub(super) after: Aftereffect,
    pub(super) consequence: Option<Consequence>,
    /// It only leads to a sign-in, which the next run may not need.
    pub(super) before_sign_in: bool,
    /// Another step will do its work.
    pub(super) is_needless: bool,
    /// What the field held before.
    pub(super) held: String,
    /// Its own result, then those of the looks that followed.
    pub(super) seen: Vec<String>,
    /// The values that are read after it, each with what it was.
    pub(super) readings: Vec<(Place, String)>,
    /// The tables that are saved after it.
    pub(super) tables: Vec<Table>,
}

/// One agent's steps.
#[derive(Default)]
struct Trail {
    taken: Vec<Taken>,
    /// The model had the person confirm what it did next.
    confirmed: bool,
}

impl Errand {
    pub(super) fn of(entries: &[Entry]) -> Self {
        let (mut errand, mut trails) = (Self::default(), HashMap::<Option<u32>, Trail>::new());
        let (mut calls, mut marked, mut delegates) = (HashMap::new(), Vec::new(), HashMap::new());
        for Entry { created_at, body, .. } in in_force(entries) {
            let (agent, body) = body.unwrapped();
            match body {
                EntryBody::UserMessage { text, .. }
                | EntryBody::QuestionAnswered { answer: Answer::Text { text }, .. } => {
                    errand.task = format!("{}\n{text}", errand.task).trim().to_owned();
                }
                EntryBody::RunStarted { time_zone, .. } => {
                    let zone = TimeZone::get(time_zone).unwrap_or(TimeZone::UTC);
                    errand.today =
                        Timestamp::from_millisecond(*created_at).unwrap_or_default().to_zoned_datetime(zone).date();
                }
                EntryBody::ModelReplied(reply) => {
                    calls.extend(reply.calls.iter().map(|call| ((agent, &call.id), call)));
                    if agent.is_none() && reply.calls.is_empty() {
                        errand.answer += &format!("{}\n", reply.text);
                    }
                }
                EntryBody::Delegated { call_id, .. } => drop(delegates.insert(call_id, agent)),
                EntryBody::ActionStarted { call_id, marks, .. } if !marks.keys.is_empty() => {
                    marked.push((agent, call_id))
                }
                EntryBody::HandedBack { .. } => trails.entry(agent).or_default().note_hand_back(&mut errand.remarks),
                EntryBody::ActionFinished { call_id, .. } if agent.is_none() && delegates.contains_key(call_id) => {
                    let own = trails.remove(&delegates[call_id]).unwrap_or_default().taken;
                    trails.entry(None).or_default().taken.extend(own);
                }
                EntryBody::ActionFinished { call_id, outcome, text, trace, .. } => {
                    let Some(call) = calls.get(&(agent, call_id)) else { continue };
                    let (trail, acts) = (trails.entry(agent).or_default(), marked.contains(&(agent, call_id)));
                    trail.note(call, *outcome, text, trace.as_deref().cloned().unwrap_or_default(), acts);
                    if *outcome == Outcome::Unknown {
                        errand.remarks.push("A step whose outcome is unknown was left out. Check for it.".to_owned());
                    }
                }
                _ => {}
            }
        }
        errand.taken = trails.remove(&None).unwrap_or_default().taken;
        errand
    }
}

impl Trail {
    /// With `acts`, the policy would not let the call be repeated freely, so it did something.
    fn note(&mut self, call: &ToolCall, outcome: Outcome, text: &str, trace: Trace, acts: bool) {
        let mut arguments: Map<String, Value> = serde_json::from_str(&call.arguments).unwrap_or_default();
        arguments.retain(|_, value| !value.is_null());
        // A form may have been filled in part, and a sign-in may have gone through its first screens.
        let filled = text.strip_prefix("Filled ").and_then(|rest| rest.split_once(" of ")?.0.parse().ok());
        let most = if outcome == Outcome::Done { usize::MAX } else { filled.unwrap_or(0) };
        self.confirmed |= call.name == "request_confirmation" && outcome == Outcome::Done;
        let actions = actions_of(&call.name, arguments, &trace, acts);
        let last = actions.len().saturating_sub(1);
        for (at, (action, target)) in actions.into_iter().enumerate().take(most) {
            let element = trace.elements.iter().find(|(named, _)| Some(named) == target.as_ref());
            let is_last = at == last;
            let taken = Taken {
                element: element.map(|(_, element)| element.clone()),
                from: trace.from.clone(),
                after: if is_last { trace.after.clone() } else { Aftereffect::default() },
                consequence: trace.consequence.filter(|_| is_last),
                before_sign_in: false,
                is_needless: false,
                held: target.and_then(|target| self.held_by(&target)).unwrap_or_default(),
                seen: Vec::new(),
                readings: Vec::new(),
                tables: Vec::new(),
                action,
            };
            self.push(taken);
        }
        if let Some(last) =
            self.taken.last_mut().filter(|_| outcome == Outcome::Done && call.name.starts_with("browser_"))
        {
            last.seen.push(text.to_owned());
            // A slow download ends during a later look.
            if last.after.downloading && last.after.downloads.is_empty() {
                last.after.downloads = trace.after.downloads;
            }
        }
    }

    fn push(&mut self, mut taken: Taken) {
        let is_press = matches!(taken.action, Action::Click { .. } | Action::Type { submit: true, .. });
        if is_press && std::mem::take(&mut self.confirmed) {
            taken.consequence.get_or_insert(Consequence::Send);
        }
        // A document is written over its drafts, unless it includes the last of them.
        if matches!(&taken.action, Action::Document { path, content, .. } if !content.contains(&format!("]({path}"))) {
            while let Some(draft) = self.taken.pop_if(|last| last.file() == taken.file() && !last.has_output()) {
                taken.seen.splice(..0, draft.seen);
            }
        }
        let previous = self.taken.last_mut();
        match (&taken.action, previous) {
            (Action::Click { .. }, _)
                if !taken.after.changed && taken.consequence.is_none() && !taken.is_in_field() =>
            {
                return;
            }
            (Action::SignIn { .. }, Some(Taken { action: Action::SignIn { .. }, .. })) => return,
            (Action::SignIn { .. }, Some(previous)) => previous.before_sign_in = true,
            // The first try was put right.
            (Action::Type { .. } | Action::Choose { .. }, Some(previous)) if previous.is_corrected_by(&taken) => {
                taken.held = std::mem::take(&mut previous.held);
                self.taken.pop();
            }
            _ => {}
        }
        self.taken.push(taken);
    }

    fn held_by(&self, target: &str) -> Option<String> {
        let mark = format!("[{target}] = ");
        let line = self
            .taken
            .iter()
            .rev()
            .flat_map(|taken| taken.seen.iter().rev())
            .find_map(|text| text.split_once(&mark))?
            .1;
        serde_json::Deserializer::from_str(line).into_iter().next()?.ok()
    }

    fn note_hand_back(&mut self, remarks: &mut Vec<String>) {
        if self.taken.last().is_none_or(|last| last.tool() != Some("request_takeover")) {
            let reason = serde_json::json!({"reason": "Do what you did by hand when this errand was first run."});
            let call =
                ToolCall { name: "request_takeover".to_owned(), arguments: reason.to_string(), ..ToolCall::default() };
            self.note(&call, Outcome::Done, "", Trace::default(), false);
        }
        remarks.push("What you did by hand is not recorded, so each run will wait for you there.".to_owned());
    }
}

/// Each with the `target` that named its element.
fn actions_of(tool: &str, arguments: Map<String, Value>, trace: &Trace, acts: bool) -> Vec<(Action, Option<String>)> {
    let given = Value::from(arguments.clone());
    let target_in = |given: &Value| given.get("target").or(given.get("ref")).map(text_of);
    let texts = |key: &str| given[key].as_array().into_iter().flatten().map(text_of).collect::<Vec<_>>();
    let (text, flag) = (|key: &str| given.get(key).map(text_of), |key: &str| given[key] == true);
    let (target, named) = (Target::default(), target_in(&given));
    let element = |named: &Option<String>| {
        trace.elements.iter().find(|(its, _)| Some(its) == named.as_ref()).map(|(_, element)| element)
    };
    let open = |new_tab| Action::Open { url: absolute(&text("url").unwrap_or_default(), trace), new_tab };
    let as_it_is = || Action::Tool { name: tool.to_owned(), arguments: arguments.clone() };
    let action = match tool {
        "browser_navigate" => open(false),
        "browser_tabs" if given["action"] == "new" && text("url").is_some() => open(true),
        "browser_tabs" if given["action"] != "list" => as_it_is(),
        "browser_login" | "request_credentials" => Action::SignIn { username: text("username") },
        "browser_click" | "browser_mouse_click_xy" => {
            let named = named.or(Some(String::new()));
            let action = match element(&named).and_then(|element| Some((element.checked?, &element.role))) {
                Some((was, role)) => Action::Tick { target, on: !was || role == "radio" },
                None if given.get("button").is_some_and(|button| button != "left") => as_it_is(),
                None => Action::Click { target, double: flag("doubleClick") },
            };
            return vec![(action, named)];
        }
        "browser_hover" => Action::Hover { target },
        "browser_type" => Action::Type { target, text: text("text").unwrap_or_default(), submit: flag("submit") },
        "browser_select_option" => Action::Choose { target, options: texts("values") },
        "browser_fill_form" => {
            let field = |field: &Value| {
                let (named, text, target) = (target_in(field), text_of(&field["value"]), Target::default());
                let action = match element(&named).and_then(|element| element.checked) {
                    Some(_) => Action::Tick {
                        target,
                        on: !["false", "no", "off", "0", ""].contains(&text.to_lowercase().as_str()),
                    },
                    None => Action::Type { target, text, submit: false },
                };
                (action, named)
            };
            return given["fields"].as_array().into_iter().flatten().map(field).collect();
        }
        "browser_file_upload" => Action::Upload { target: named.as_ref().map(|_| target), files: texts("paths") },
        "browser_extract" => Action::Table(Table {
            file: trace.after.file.iter().flat_map(|path| path.rsplit('/').next()).collect(),
            max_rows: given["maxRows"].as_u64(),
            max_pages: given["maxPages"].as_u64(),
            ..Table::default()
        }),
        "create_document" => Action::Document {
            path: text("path").unwrap_or_default(),
            content: text("content").unwrap_or_default(),
            formulas: texts("formulas"),
            locale: text("locale"),
        },
        "browser_wait_for" if text("text").or(text("textGone")).is_some_and(|text| !crate::text::has_digit(&text)) => {
            as_it_is()
        }
        "browser_take_screenshot" if named.is_none() && trace.after.file.is_some() => as_it_is(),
        "present_file" => as_it_is(),
        _ if acts || AS_THEY_ARE.contains(&tool) => as_it_is(),
        _ => return Vec::new(),
    };
    vec![(action, named)]
}

fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The address that was asked for, which may have led elsewhere.
fn absolute(written: &str, trace: &Trace) -> String {
    let written = written.trim();
    let scheme = trace.after.address.split_once("://").map_or("https", |(scheme, _)| scheme);
    let url = match written.starts_with(['/', '#', '?', '.']) {
        true => Url::parse(&trace.from).and_then(|base| base.join(written)),
        false if written.contains("://") => Url::parse(written),
        false => Url::parse(&format!("{scheme}://{written}")),
    };
    url.map_or_else(|_| written.to_owned(), String::from)
}

pub(super) fn path_of(address: &str) -> String {
    Url::parse(address).map(|url| url.path().to_owned()).unwrap_or_default()
}

impl Taken {
    pub(super) fn tool(&self) -> Option<&str> {
        if let Action::Tool { name, .. } = &self.action { Some(name) } else { None }
    }

    /// The file that it makes, changes or presents.
    pub(super) fn file(&self) -> Option<&str> {
        match &self.action {
            Action::Document { path, .. } => Some(path),
            Action::Tool { name, arguments } if ON_A_FILE.contains(&name.as_str()) => arguments.get("path")?.as_str(),
            _ => None,
        }
    }

    fn has_output(&self) -> bool {
        matches!(&self.action, Action::Tool { arguments, .. } if arguments.contains_key("output"))
    }

    pub(super) fn downloads(&self) -> bool {
        self.after.downloading || !self.after.downloads.is_empty()
    }

    pub(super) fn turns_page(&self) -> bool {
        static PAGER: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?i)^\W*(next( page)?|older|(load|show|view|see) more( \w+)?|(go to )?(page )?[0-9]{1,2}|weiter|suivant|siguiente)\W*$|^[›»>→]$",
            )
        });
        let is_pager = |element: &Element| PAGER.is_match(&element.name) && element.column.is_empty();
        let stays = path_of(&self.from).trim_end_matches(char::is_numeric)
            == path_of(&self.after.address).trim_end_matches(char::is_numeric);
        matches!(self.action, Action::Click { .. })
            && self.consequence.is_none()
            && stays
            && self.element.as_ref().is_some_and(is_pager)
    }

    /// A click that only gives a field the focus changes nothing, and a key may follow it.
    fn is_in_field(&self) -> bool {
        self.element.as_ref().is_some_and(|element| element.role.ends_with("box"))
    }

    fn is_corrected_by(&self, next: &Self) -> bool {
        let sets_value = matches!(self.action, Action::Type { submit: false, .. } | Action::Choose { .. });
        let key = |taken: &Self| taken.element.clone().map(|element| (element.name, element.attributes, element.row));
        sets_value && !self.after.new_page && self.element.is_some() && key(self) == key(next)
    }
}
