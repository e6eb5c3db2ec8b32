//! The tools that read and search files.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use errand_agent::{AnyTool, EVERYDAY, Intent, Source, ToolOutput};
use errand_files::read::{Reading, is_picture, picture, reading};
use errand_files::{Error, Parts, size_in_words};
use errand_policy::Effect;
use parking_lot::Mutex;
use regex::{Match, Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Files, name_of, offer};
use crate::words::{clip, count, quoted};

const LONGEST_PATTERN: usize = 1_000;
/// About how long a passage is with its place.
const PASSAGE_SIZE: usize = 350;
const MOST_PASSAGES_A_FILE: usize = 8;
/// In bytes, on each side of a match.
const CONTEXT: usize = 100;
const LONGEST_SEARCH: Duration = Duration::from_secs(30);
/// In bytes. A longer text is not worth the memory that it would hold on to.
const LONGEST_KEPT: usize = 50_000_000;
/// In bytes. Of a longer text, only the parts that were shown can be quoted.
const LONGEST_QUOTABLE: usize = 2_000_000;

pub(super) fn tools(files: &Arc<Files>) -> Vec<AnyTool> {
    vec![offer::<Read>(files), offer::<Search>(files)]
}

/// Read a file in parts: PDF, DOCX, XLSX, PPTX, CSV, HTML, text or an image. `section` starts at a heading or term.
#[derive(Deserialize, JsonSchema)]
struct Read {
    path: String,
    part: Option<usize>,
    section: Option<String>,
}

impl Call for Read {
    const NAME: &'static str = "read_file";
    const GROUP: &'static str = EVERYDAY;

    fn describe(&self) -> Intent {
        Intent::new(Effect::Look, format!("Reading {}", name_of(&self.path)))
    }

    fn run(self, files: &Files) -> Result<ToolOutput, Error> {
        let path = files.workspace.describe(&self.path)?.path;
        let (bytes, name) = (files.workspace.read(&path)?, name_of(&path));
        let output = ToolOutput { untrusted: true, ..ToolOutput::default() };
        if is_picture(&bytes) {
            if !files.vision {
                let cause =
                    format!("{path} is an image, and this model cannot see images. Ask the person what it shows.");
                return Err(Error::Refused(cause));
            }
            let text = format!("{path} · an image of {}", size_in_words(bytes.len() as u64));
            return Ok(ToolOutput {
                text,
                summary: format!("Looked at {name}"),
                image: Some(picture(&bytes)?),
                ..output
            });
        }
        let file = parsed(&path, &bytes, files.page_size)?;
        let Reading { text, is_markdown } = &file.reading;
        let from_section =
            self.section.map(|words| Parts::for_model(text, *is_markdown, Some(&words), files.page_size));
        let from_section = from_section.transpose()?;
        let (parts, number) = (from_section.as_ref().unwrap_or(&file.parts), self.part.unwrap_or(1));
        let part = from_section.is_none().then_some((number, parts.texts.len()));
        let quotable =
            if text.len() <= LONGEST_QUOTABLE { Some(text) } else { parts.texts.get(number.saturating_sub(1)) };
        let source =
            quotable.map(|text| Source { address: path.clone(), title: name.clone(), text: text.clone(), part });
        let text = parts.show(number, &[&path], text.trim().is_empty().then_some("(the file has no text)"))?;
        let place = parts.place(number).map(|place| format!(", {place}")).unwrap_or_default();
        Ok(ToolOutput { text, summary: format!("Read {name}{place}"), source, ..output })
    }
}

struct Parsed {
    reading: Reading,
    parts: Parts,
}

/// The last file is kept for its further parts. It is known by its bytes, so any change to it shows at once.
fn parsed(path: &str, bytes: &[u8], page_size: usize) -> Result<Arc<Parsed>, Error> {
    static LAST: Mutex<Option<(u64, Arc<Parsed>)>> = Mutex::new(None);
    let mut hasher = DefaultHasher::new();
    (path, bytes, page_size).hash(&mut hasher);
    let key = hasher.finish();
    if let Some((_, parsed)) = LAST.lock().as_ref().filter(|(last, _)| *last == key) {
        return Ok(parsed.clone());
    }
    let reading = reading(path, bytes)?;
    let parts = Parts::for_model(&reading.text, reading.is_markdown, None, page_size)?;
    let parsed = Arc::new(Parsed { reading, parts });
    *LAST.lock() = (parsed.reading.text.len() <= LONGEST_KEPT).then(|| (key, parsed.clone()));
    Ok(parsed)
}

/// Find text inside the thread's files and documents, in any letter case. `glob` picks files, such as *.pdf.
#[derive(Deserialize, JsonSchema)]
struct Search {
    pattern: String,
    path: Option<String>,
    glob: Option<String>,
    #[serde(default)]
    regex: bool,
}

impl Call for Search {
    const NAME: &'static str = "search_files";

    fn describe(&self) -> Intent {
        Intent::new(Effect::Look, format!("Searching the files for {}", quoted(&self.pattern)))
    }

    fn run(self, files: &Files) -> Result<ToolOutput, Error> {
        let (pattern, started) = (self.compile()?, Instant::now());
        let glob = self.glob.as_deref().filter(|glob| !glob.trim().is_empty());
        let mut listed = files.workspace.list(self.path.as_deref().unwrap_or_default(), glob)?;
        listed.retain(|file| !file.path.starts_with("screenshots/"));
        let room = (files.page_size / PASSAGE_SIZE).max(1);
        let share = if listed.len() == 1 { room } else { MOST_PASSAGES_A_FILE.min(room.div_ceil(3)) };
        let (mut lines, mut unread, mut searched) = (Vec::new(), Vec::new(), 0);
        for (index, file) in listed.iter().enumerate() {
            if lines.len() >= room || started.elapsed() > LONGEST_SEARCH {
                let left = count(listed.len() - index, "file");
                lines.push(format!("(stopped with {left} not searched: narrow it with `path` or `glob`)"));
                break;
            }
            let most = share.min(room - lines.len());
            let found = files.workspace.read(&file.path).and_then(|bytes| match is_picture(&bytes) {
                true => Err(Error::Refused("It is an image.".to_owned())),
                false => passages(&file.path, &reading(&file.path, &bytes)?, &pattern, most, files.page_size),
            });
            searched += usize::from(found.is_ok());
            match found {
                Ok(found) => lines.extend(found),
                Err(error) => unread.push(format!("Not searched: {}. {}", file.path, clip(&error.to_string(), 160))),
            }
        }
        if lines.is_empty() {
            lines.push(format!("No match in {}.", count(searched, "file")));
        }
        let named = room.div_ceil(3);
        let unnamed = unread.len().saturating_sub(named);
        lines.extend(unread.into_iter().take(named));
        lines.extend((unnamed > 0).then(|| format!("(and {unnamed} more that could not be read)")));
        let summary = format!("Searched {} for {}", count(searched, "file"), quoted(&self.pattern));
        Ok(ToolOutput { text: lines.join("\n"), summary, untrusted: true, ..ToolOutput::default() })
    }
}

impl Search {
    fn compile(&self) -> Result<Regex, Error> {
        if self.pattern.trim().is_empty() || self.pattern.chars().count() > LONGEST_PATTERN {
            return Err(Error::Refused(format!("Give a `pattern` of 1 to {LONGEST_PATTERN} characters.")));
        }
        // A phrase is found even where a line ends in the middle of it.
        let phrase = || self.pattern.split_whitespace().map(regex::escape).collect::<Vec<_>>().join(r"\s+");
        let pattern = if self.regex { self.pattern.clone() } else { phrase() };
        let built = RegexBuilder::new(&pattern).case_insensitive(true).multi_line(true).build();
        built.map_err(|error| Error::Refused(format!("Correct the expression, or leave out `regex`. {error}")))
    }
}

/// A line for each of the first matches, and one that counts the rest.
fn passages(
    path: &str,
    reading: &Reading,
    pattern: &Regex,
    most: usize,
    page_size: usize,
) -> Result<Vec<String>, Error> {
    let (text, mut shown_to) = (reading.text.as_str(), 0);
    let mut matches = pattern.find_iter(text).filter(|found| !found.is_empty()).peekable();
    if matches.peek().is_none() {
        return Ok(Vec::new());
    }
    let (parts, mut lines) = (Parts::for_model(text, reading.is_markdown, None, page_size)?, Vec::new());
    while let Some(found) = matches.next() {
        let mut place = format!("{path}, part {}", parts.number_at(found.start()));
        if !reading.is_markdown {
            place += &format!(", line {}", text[..found.start()].matches('\n').count() + 1);
        } else if let Some(heading) = parts.heading_at(found.start()) {
            place += &format!(", under {}", quoted(&heading.title));
        }
        lines.push(format!("{place}: {}", passage(text, found, &mut shown_to)));
        while matches.next_if(|found| found.end() <= shown_to).is_some() {}
        if lines.len() == most && matches.peek().is_some() {
            lines.push(format!("(and {} more in {path})", matches.by_ref().count()));
        }
    }
    Ok(lines)
}

/// The line around a match or, of a long one, the part near it. `shown_to` is moved to where that ends.
fn passage(text: &str, found: Match, shown_to: &mut usize) -> String {
    let boundary = |at: usize| (at..text.len()).find(|at| text.is_char_boundary(*at)).unwrap_or(text.len());
    let reach = boundary(found.end().min(found.start() + CONTEXT));
    let (from, to) = (boundary(found.start().saturating_sub(CONTEXT)), boundary(reach + CONTEXT));
    let start = text[from..found.start()].rfind('\n').map(|at| from + at + 1).or((from == 0).then_some(0));
    let end = text[reach..to].find('\n').map(|at| reach + at).or((to == text.len()).then_some(to));
    *shown_to = end.unwrap_or(to);
    let words: Vec<_> = text[start.unwrap_or(from)..*shown_to].split_whitespace().collect();
    let cut = |edge: Option<usize>| if edge.is_some() { "" } else { "…" };
    format!("{}{}{}", cut(start), words.join(" "), cut(end))
}
