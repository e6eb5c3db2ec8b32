//! A thread as one page that needs nothing else: no script, and every picture within it.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use errand_protocol::{
    Answer, CardValue, CompactionCause, Entry, EntryBody, FileInfo, Finding, Outcome, Question, QuestionKind, Review,
    ReviewVerdict, ReviewedPart, RunStatus, ThreadSummary, Todo, TodoStatus,
};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::index::{Index, Step};
use super::markup::{escape, markdown, paragraph};
use crate::screenshots;

const STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub(super) fn write(summary: &ThreadSummary, log: &[Entry], folder: &Path) -> String {
    let (title, facts) = (escape(&summary.title), paragraph("faint", &facts(summary, log)));
    let body = Page { index: Index::of(log), folder }.entries_of(None);
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>{title}</title>
<style>{STYLE}</style>
<header><p class="brand">Errand</p><h1 dir="auto">{title}</h1>{facts}</header>
<main>{body}</main>
</html>
"#
    )
}

fn facts(summary: &ThreadSummary, log: &[Entry]) -> String {
    let began =
        Timestamp::from_millisecond(summary.created_at).unwrap_or_default().to_zoned_datetime(TimeZone::system());
    let mut facts = vec![began.strftime("%-d %B %Y, %H:%M %Z").to_string()];
    for entry in log {
        if let EntryBody::RunStarted { model, .. } = &entry.body {
            facts.extend(Some(model.clone()).filter(|model| !model.is_empty() && !facts.contains(model)));
        }
    }
    facts.join(" · ")
}

struct Page<'a> {
    index: Index<'a>,
    folder: &'a Path,
}

impl Page<'_> {
    fn entries_of(&self, delegation: Option<u64>) -> String {
        self.index.entries.get(&delegation).into_iter().flatten().map(|entry| self.entry(entry)).collect()
    }

    fn entry(&self, Entry { seq, body, .. }: &Entry) -> String {
        let (agent, body) = body.unwrapped();
        match body {
            EntryBody::UserMessage { text, attachments, .. } => {
                let files: String = attachments.iter().map(|attached| file("Attached", attached)).collect();
                card("task", "You", &(paragraph("words", text) + &files))
            }
            EntryBody::ModelReplied(reply) if reply.text.trim().is_empty() || self.index.superseded.contains(seq) => {
                String::new()
            }
            EntryBody::ModelReplied(reply) if !reply.calls.is_empty() => markdown(&reply.text),
            EntryBody::ModelReplied(reply) if self.index.drafts.contains(seq) => {
                card("rejected", "A draft, not checked against the findings", &markdown(&reply.text))
            }
            EntryBody::ModelReplied(reply) if agent.is_some() => card("answer", "Result", &markdown(&reply.text)),
            EntryBody::ModelReplied(reply) => self.answer(*seq, &reply.text),
            EntryBody::Answered(checked) => self.answer(*seq, &checked.whole),
            EntryBody::SentBack { uncovered, .. } if uncovered.is_empty() => {
                paragraph("step", "Matching the objective to its findings")
            }
            EntryBody::SentBack { uncovered, .. } => {
                paragraph("step", &format!("Went back for: {}", uncovered.join("; ")))
            }
            EntryBody::ActionStarted { call_id, .. } | EntryBody::ActionFinished { call_id, .. } => {
                let step = self.index.steps.get(&(agent, call_id.as_str()));
                let step = step.filter(|step| step.seq == Some(*seq) && !step.has_card);
                step.map(|step| self.step(step)).unwrap_or_default()
            }
            EntryBody::PlanWritten { .. } => self.index.plans.get(seq).map(|todos| plan(todos)).unwrap_or_default(),
            EntryBody::Delegated { title, description, .. } => {
                let work = paragraph("brief", description) + &self.entries_of(Some(*seq));
                card("subagent", &format!("Subagent: {title}"), &work)
            }
            EntryBody::QuestionAsked(question) => self.question(question, self.index.answers.get(seq).copied()),
            EntryBody::FilePresented { file: presented, .. } => file("File", presented),
            EntryBody::Reviewed(reviewed) => review(reviewed),
            EntryBody::Compacted { cause: CompactionCause::NextAttempt, .. } => String::new(),
            EntryBody::Compacted { summary, .. } => format!(
                r#"<details class="step"><summary>Summed up the work so far</summary>{}</details>"#,
                markdown(summary)
            ),
            EntryBody::RoutineStarted { launch, .. } => {
                let values = launch.values.iter().map(|(name, value)| paragraph("words", &format!("{name}: {value}")));
                card("task", &format!("Routine: {}", launch.name), &values.collect::<String>())
            }
            EntryBody::StepHandedOver { number, cause, .. } => paragraph(
                "note",
                &format!("The model took over step {number}. {}", cause.as_deref().unwrap_or_default()),
            ),
            EntryBody::RoutineFinished(result) if !result.answer.is_empty() => {
                card("answer", "Result", &markdown(&result.answer))
            }
            EntryBody::Reopened { .. } => paragraph("note", "The tabs were opened again."),
            EntryBody::HandedBack { .. } => paragraph("note", "You took over the browser and handed it back."),
            EntryBody::RunFinished { status: RunStatus::Done | RunStatus::Waiting, .. } => String::new(),
            EntryBody::RunFinished { error, .. } => {
                paragraph("note", error.as_ref().map_or("Stopped.", |error| &error.cause))
            }
            _ => String::new(),
        }
    }

    fn answer(&self, seq: u64, text: &str) -> String {
        let passages: String = self.index.findings.get(&seq).into_iter().flatten().copied().map(passage).collect();
        let body = markdown(text) + &passages;
        match self.index.rejected.contains(&seq) {
            true => card("rejected", "An answer that did not pass its review", &body),
            false => card("answer", "Answer", &body),
        }
    }

    fn step(&self, step: &Step) -> String {
        let remark = match step.outcome {
            Some(Outcome::Done) => "",
            Some(Outcome::Failed) => "Failed",
            Some(Outcome::Denied) if step.summary.starts_with("Held back") => "",
            Some(Outcome::Denied) => "Denied",
            Some(Outcome::Skipped) => "Not run",
            Some(Outcome::Stopped) => "Stopped",
            Some(Outcome::Unknown) => "Outcome unknown",
            None => "Not finished",
        };
        let call = step.call.map(|call| format!("{} {}\n\n", call.name, call.arguments)).unwrap_or_default();
        format!(
            r#"<div class="step"><details><summary>{} {}</summary><pre>{}</pre></details>{}</div>"#,
            escape(step.summary),
            tag(remark),
            escape((call + step.result).trim()),
            self.picture(step.image),
        )
    }

    fn question(&self, question: &Question, answer: Option<&Answer>) -> String {
        let (heading, yes) = match question.kind {
            QuestionKind::Text => ("Question", "Approved"),
            QuestionKind::Confirmation => ("Confirmation", "Approved"),
            QuestionKind::Approval | QuestionKind::PersonalApproval => ("Permission", "Approved"),
            QuestionKind::Credentials => ("Secure sign-in", "Provided"),
            QuestionKind::Takeover => ("Over to you", "Done"),
            QuestionKind::Plan => ("Approval of the plan", "Approved"),
        };
        let answer = match answer {
            None => "Not answered",
            Some(Answer::Text { text }) => text,
            Some(Answer::Approved) => yes,
            Some(Answer::Always) => "Always allowed",
            Some(Answer::Denied) => "Denied",
        };
        // The person may have changed the plan that the question quotes.
        let mut body = paragraph("words", if question.kind == QuestionKind::Plan { "" } else { &question.text });
        if let Some(shown) = &question.card {
            let row = |CardValue { label, value }: &CardValue| {
                format!("<dt>{}</dt><dd>{}</dd>", escape(label), escape(value))
            };
            body += &paragraph("faint", &shown.site);
            body += &format!("<dl>{}</dl>", shown.values.iter().map(row).collect::<String>());
            body += &self.picture(shown.image.as_deref());
        }
        let asker = question.asker.as_ref().map(|asker| format!(" · {}", asker.title)).unwrap_or_default();
        card("question", &format!("{heading}{asker}"), &(body + &paragraph("reply", answer)))
    }

    /// One whose file has been removed is left out. It takes the focus, and grows while it has it.
    fn picture(&self, name: Option<&str>) -> String {
        let Some(jpeg) = name.and_then(|name| screenshots::read(self.folder, name).ok()) else { return String::new() };
        let data = BASE64_STANDARD.encode(jpeg);
        format!(r#"<img alt="The page at this step" tabindex="0" src="data:image/jpeg;base64,{data}">"#)
    }
}

fn card(class: &str, heading: &str, body: &str) -> String {
    format!("<section class=\"{class}\"><h2>{}</h2>{body}</section>\n", escape(heading))
}

fn tag(words: &str) -> String {
    if words.is_empty() { String::new() } else { format!(r#"<span class="tag">{words}</span>"#) }
}

fn file(label: &str, file: &FileInfo) -> String {
    format!(r#"<p class="file">{} <bdi>{}</bdi></p>"#, tag(label), escape(&file.path))
}

fn passage(Finding { number, claim, quote, before, after, address, .. }: &Finding) -> String {
    let [claim, quote, before, after] = [claim, quote, before, after].map(|text| escape(text));
    let words = format!(r#"<p dir="auto">{before}<mark>{quote}</mark>{after}</p>"#);
    let source = paragraph("faint", address);
    format!(r#"<details class="step"><summary>[{number}] {claim}</summary>{words}{source}</details>"#)
}

fn plan(todos: &[Todo]) -> String {
    let item = |todo: &Todo| {
        let (class, state) = match todo.status {
            TodoStatus::Pending => ("pending", ""),
            TodoStatus::InProgress => ("pending", "In progress"),
            TodoStatus::Completed => ("met", ""),
        };
        let parallel = tag(if todo.parallel { "Side by side" } else { "" });
        format!(r#"<li class="{class}">{} {} {parallel}</li>"#, escape(&todo.content), tag(state))
    };
    let done = todos.iter().filter(|todo| todo.status == TodoStatus::Completed).count();
    let items = format!(r#"<ul class="checks">{}</ul>"#, todos.iter().map(item).collect::<String>());
    card("plan", &format!("Plan: {done} of {} done", todos.len()), &items)
}

fn review(Review { attempt, of, verdict, parts, remark, .. }: &Review) -> String {
    let verdict = match verdict {
        ReviewVerdict::Passed => "passed its review",
        ReviewVerdict::Failed => "did not pass its review",
        ReviewVerdict::Unclear => "got no verdict",
    };
    let item = |ReviewedPart { met, text }: &ReviewedPart| {
        format!(r#"<li class="{}">{}</li>"#, if *met { "met" } else { "missing" }, escape(text))
    };
    let parts = format!(r#"<ul class="checks">{}</ul>"#, parts.iter().map(item).collect::<String>());
    card("review", &format!("Attempt {attempt} of {of} {verdict}"), &(parts + &paragraph("words", remark)))
}
