//! Every rule of conduct in research mode: what is corrected before a call, and what is said after one.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use errand_policy::Effect;
use errand_protocol::{Error, Outcome, ToolCall};
use regex::{Captures, Regex};
use serde_json::Value;
use url::Url;

use super::likeness::words;
use super::{RECORD_FINDING, pattern, report};
use crate::any_tool::parse_object;
use crate::briefing::latest;
use crate::{CallResult, Gate, History, Journal};

pub(crate) const SEARCH: &str = "web_search";
const READERS: [&str; 2] = ["browser_read", "read_file"];
const MOST_CORRECTIONS_A_TURN: u32 = 2;
const MOST_VISITS: usize = 3;
const STEPS_TO_PROGRESS_CHECK: usize = 4;
const STEPS_TO_OBJECTIVE_CHECK: usize = 8;
/// In bytes. A page with less text has nothing to record.
const LEAST_CONTENT: usize = 120;
/// Fewer links in a row than this are part of a sentence, not a menu.
const SHORTEST_MENU: usize = 3;

#[derive(Default)]
pub(crate) struct Conduct {
    pub(super) asked_to_match: bool,
    /// How often this run has been sent back for an uncovered part.
    pub(super) returns: u32,
    /// Since the last call that ran.
    corrections: u32,
    /// What the last correction said could be done by asking again.
    insisting_on: Option<Objection>,
    steps: usize,
    steps_without_finding: usize,
    /// By page or file: the parts that were read, and how many there are.
    parts: HashMap<String, (BTreeSet<usize>, usize)>,
    last_part: Option<(String, usize)>,
    /// The current page, if it is worth a finding and has not been objected to yet.
    content_page: Option<String>,
    links_shown: HashSet<String>,
}

#[derive(Clone, PartialEq)]
enum Objection {
    SameSearch,
    SamePage,
    FourthVisit,
    Rereading(usize),
    LeavingEmptyHanded,
}

impl Conduct {
    /// The correction to give in place of running the call, if any.
    pub(crate) fn correct(&mut self, call: &ToolCall, effect: &Effect, history: &History) -> Option<CallResult> {
        let objection = self.objection(call, effect, history).filter(|_| self.corrections < MOST_CORRECTIONS_A_TURN);
        let insisted_on = self.insisting_on.take();
        let objection = objection.filter(|objection| insisted_on.as_ref() != Some(objection))?;
        let (summary, alternatives) = match &objection {
            Objection::SameSearch => ("repeating a search", "You have made that search. Open one of its results, search in other words, or finish.".to_owned()),
            Objection::SamePage => ("opening the current page", "That page is open. Use browser_read or browser_find, record a finding, or open another.".to_owned()),
            Objection::FourthVisit => ("opening a page a fourth time", "You have opened that page three times. Open another, search anew, or finish.".to_owned()),
            Objection::Rereading(part) => ("reading a part again", format!("You have read part {part}. Record what it says, or read another part. To read it anyway, repeat the call.")),
            Objection::LeavingEmptyHanded => ("leaving a page with nothing recorded", "You have recorded nothing from this page. Use record_finding, or read on. If it has nothing of use, repeat the call.".to_owned()),
        };
        self.corrections += 1;
        self.insisting_on =
            Some(objection).filter(|it| matches!(it, Objection::Rereading(_) | Objection::LeavingEmptyHanded));
        let mut result = CallResult::new(
            Outcome::Denied,
            format!("Held back from {summary}"),
            format!("Not run. {alternatives} {}", self.place(history)),
        );
        result.is_correction = true;
        Some(result)
    }

    fn objection(&self, call: &ToolCall, effect: &Effect, history: &History) -> Option<Objection> {
        let (me, arguments) = (history.me(), parse_object(&call.arguments).unwrap_or_default());
        let (text, here) = (|name| arguments.get(name).and_then(Value::as_str), me.tabs.last().map(|tab| page_of(tab)));
        let terms = |query: &str| BTreeSet::from_iter(words(query).map(|(_, word)| word));
        let destination = match effect {
            Effect::Visit { url } => Some(url),
            Effect::Interact { controls, .. } => controls.last().and_then(|control| control.link.as_ref()),
            _ => None,
        };
        // A link to a place further down is no departure.
        let destination = destination.filter(|url| url.fragment().is_none() || Some(page_of(url.as_str())) != here);
        let there = destination.map(|url| page_of(url.as_str()));
        if call.name == SEARCH && me.searches.iter().any(|earlier| Some(terms(earlier)) == text("query").map(terms)) {
            return Some(Objection::SameSearch);
        } else if there.is_some() && there == here {
            return Some(Objection::SamePage);
        } else if me.visits.iter().filter(|visit| Some(page_of(visit)) == there).count() >= MOST_VISITS {
            return Some(Objection::FourthVisit);
        } else if READERS.contains(&call.name.as_str()) && text("section").or(text("target")).is_none() {
            let part = arguments.get("part").and_then(Value::as_u64).unwrap_or(1) as usize;
            let (read, _) = self.parts.get(text("path").or(here)?)?;
            return read.contains(&part).then_some(Objection::Rereading(part));
        }
        let leaves =
            there.is_some() || [SEARCH, "browser_navigate_back", "browser_close"].contains(&call.name.as_str());
        let page = self.content_page.as_deref().filter(|page| leaves && Some(*page) == here)?;
        history
            .findings
            .iter()
            .all(|finding| page_of(&finding.address) != page)
            .then_some(Objection::LeavingEmptyHanded)
    }

    /// Says which page is open, and which of its parts are read and unread.
    pub(super) fn place(&self, history: &History) -> String {
        let Some(page) = history.me().tabs.last().map(|tab| page_of(tab)) else { return "No page is open.".to_owned() };
        let part = self.last_part.as_ref().filter(|(of, _)| of == page).map(|(_, part)| format!(", part {part}"));
        format!("You are on {page:.200}{}. {}", part.unwrap_or_default(), self.progress_in(page))
    }

    fn progress_in(&self, source: &str) -> String {
        let Some((read, total)) = self.parts.get(source) else {
            return "You have read no part of it whole.".to_owned();
        };
        match Vec::from_iter((1..=*total).filter(|part| !read.contains(part))) {
            unread if unread.is_empty() => "All of it is read.".to_owned(),
            unread => {
                format!("Parts read: {}. Unread: {}.", spans(&Vec::from_iter(read.iter().copied())), spans(&unread))
            }
        }
    }

    /// What was searched for and opened, for a fresh context.
    pub(crate) fn tried(&self, history: &History, size: usize) -> Vec<String> {
        let me = history.me();
        let mut seen = HashSet::new();
        let pages = me.visits.iter().map(|visit| page_of(visit)).filter(|page| seen.insert(*page));
        let progress = |page| self.parts.get(page).map(|_| format!(" {}", self.progress_in(page))).unwrap_or_default();
        let pages = Vec::from_iter(pages.map(|page| format!("{page:.150}{}", progress(page))));
        let searches = latest(me.searches.iter().map(|query| format!("Search: {query:.100}")), size / 3);
        [pages, searches].concat()
    }

    pub(crate) fn forget_links(&mut self) {
        self.links_shown.clear();
    }

    fn note_part(&mut self, address: &str, (part, total): (usize, usize), result: &mut CallResult) {
        static OUTLINE_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^(\d+): "));
        let (read, parts) = self.parts.entry(address.to_owned()).or_default();
        read.insert(part);
        *parts = total;
        let text = &mut result.output.text;
        if let Some(start) = text.find("Outline, by part:") {
            let end = text[start..].find("\n\n").map_or(text.len(), |length| start + length);
            let mark = |line: &Captures| match line[1].parse().is_ok_and(|part| read.contains(&part)) {
                true => format!("{} (read): ", &line[1]),
                false => line[0].to_owned(),
            };
            let marked = OUTLINE_LINE.replace_all(&text[start..end], mark).into_owned();
            text.replace_range(start..end, &marked);
        }
        self.last_part = Some((address.to_owned(), part));
        result.advice.extend((total > 1).then(|| self.progress_in(address)));
    }

    /// In a text, a link that was shown before keeps only its words.
    fn drop_shown_targets(&mut self, text: &str) -> String {
        static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[([^\[\]]+)\]\(([^()\s]+)\)"));
        let keep = |link: &Captures| link[usize::from(!self.links_shown.insert(link[2].to_owned()))].to_owned();
        LINK.replace_all(text, keep).into_owned()
    }

    /// In the view of a new page, a menu that was shown before is only counted.
    fn drop_shown_menus(&mut self, view: &str) -> String {
        let name_of = |line: &str| Some(line.trim_start().strip_prefix("link \"")?.rsplit_once("\" [e")?.0.to_owned());
        let was_shown = |line: &str| name_of(line).is_some_and(|name| self.links_shown.contains(&name));
        let lines: Vec<_> = view.lines().collect();
        let runs = lines.chunk_by(|a, b| was_shown(a) && was_shown(b)).map(|run| match run.len() {
            ..SHORTEST_MENU => run.join("\n"),
            links => format!("({links} links shown before: browser_find gives their refs)"),
        });
        let shortened = Vec::from_iter(runs).join("\n");
        self.links_shown.extend(lines.into_iter().filter_map(name_of));
        shortened
    }

    fn checks(&mut self, recorded: bool, history: &History) -> Option<String> {
        self.steps += 1;
        self.steps_without_finding = if recorded { 0 } else { self.steps_without_finding + 1 };
        let (idle, findings) = (self.steps_without_finding, history.findings.len());
        if recorded {
            Some("Is the objective now covered? If it is, finish. If not, go on to what is missing.".to_owned())
        } else if self.steps.is_multiple_of(STEPS_TO_OBJECTIVE_CHECK) {
            let objective = history.objective();
            Some(format!(
                "Objective check. It is: “{objective:.400}”. Findings so far: {findings}. Work only on the parts that lack one."
            ))
        } else {
            idle.is_multiple_of(STEPS_TO_PROGRESS_CHECK).then(|| {
                format!("Progress check: {idle} steps without a finding. Record what you have seen, try another source, or finish.")
            })
        }
    }
}

impl Gate {
    /// Follows each call in research mode, before its result is logged.
    pub(crate) async fn coach(
        &self,
        journal: &mut Journal,
        call: &ToolCall,
        result: &mut CallResult,
    ) -> Result<(), Error> {
        if result.is_correction {
            return Ok(());
        }
        let here = result.aftermath.as_ref().and_then(|aftermath| aftermath.tabs.last()).cloned();
        if let Some(address) = here.filter(|_| result.output.page_changed) {
            let (length, page) = (self.shelve_page(journal).await, page_of(&address));
            let is_content = length >= LEAST_CONTENT && !is_results_or_error(&address, &result.output.text);
            journal.conduct.content_page = is_content.then(|| page.to_owned());
            // Going back to a list is done for the sake of its links.
            if journal.history.me().visits.iter().all(|visit| page_of(visit) != page) {
                result.output.text = journal.conduct.drop_shown_menus(&result.output.text);
            }
        }
        let conduct = &mut journal.conduct;
        let read =
            result.output.source.as_ref().and_then(|source| Some((page_of(&source.address).to_owned(), source.part?)));
        if let Some((address, part)) = read {
            result.output.text = conduct.drop_shown_targets(&result.output.text);
            conduct.note_part(&address, part, result);
        }
        // A search leaves the page open, and one objection to leaving it is enough.
        conduct.content_page.take_if(|_| call.name == SEARCH);
        conduct.corrections = 0;
        let recorded = call.name == RECORD_FINDING && result.outcome == Outcome::Done;
        result.advice.extend(conduct.checks(recorded, &journal.history));
        report::rewrite(journal)
    }
}

/// An address without the place in its page.
fn page_of(address: &str) -> &str {
    address.split_once('#').filter(|(_, place)| !place.starts_with(['/', '!'])).map_or(address, |(page, _)| page)
}

fn is_results_or_error(address: &str, view: &str) -> bool {
    static ERROR: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)\b(answered|error) [45]\d\d\b|\b(page not found|access denied|just a moment|captcha|search results)\b",
        )
    });
    let asks = |url: Url| {
        let by_query =
            url.query_pairs().any(|(name, _)| ["q", "query", "search", "s", "k", "keywords"].contains(&&*name));
        by_query || url.path().split(['/', '.']).any(|part| ["search", "results"].contains(&part))
    };
    Url::parse(address).is_ok_and(asks) || view.lines().take(3).any(|line| ERROR.is_match(line))
}

/// Such as "1, 3–6".
fn spans(numbers: &[usize]) -> String {
    let span = |run: &[usize]| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run.iter().map(usize::to_string).collect(),
    };
    Vec::from_iter(numbers.chunk_by(|a, b| a + 1 == *b).map(span)).join(", ")
}
