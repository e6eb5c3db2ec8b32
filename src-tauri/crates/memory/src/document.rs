//! One file of notes. It is changed by splicing lines in and out, so all else stays as the person wrote it.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use crate::note::SITES;
use crate::{Book, Draft, Error, Note, Place, SiteReader, one_line, words_of};

/// In bytes.
pub(crate) const LARGEST: usize = 200_000;
/// The level of a site's name that stands alone in a paragraph, as if it were a heading.
const BELOW_HEADINGS: usize = 7;

pub(crate) struct Document {
    book: Book,
    /// Its lines end in `\n`, whatever the file's do.
    text: String,
    crlf: bool,
    site_in: SiteReader,
}

struct Block {
    /// Without the blank lines that follow it.
    range: Range<usize>,
    kind: Kind,
}

enum Kind {
    Heading(Scope),
    Note(Note),
    /// A comment, or an empty bullet.
    Aside,
}

/// What a heading says of the notes under it.
#[derive(Clone, Default)]
struct Scope {
    level: usize,
    heading: String,
    section: Option<&'static str>,
    site: Option<String>,
}

impl Document {
    pub(crate) fn new(book: Book, file: &str, site_in: SiteReader) -> Self {
        let mut document = Self { book, text: String::new(), crlf: file.contains("\r\n"), site_in };
        document.set(file);
        document
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn to_file(&self) -> Result<String, Error> {
        let file = if self.crlf { self.text.replace('\n', "\r\n") } else { self.text.clone() };
        self.within_limit(&file).map(|()| file)
    }

    pub(crate) fn notes(&self) -> Vec<Note> {
        let note = |block: Block| if let Kind::Note(note) = block.kind { Some(note) } else { None };
        self.blocks().into_iter().filter_map(note).collect()
    }

    pub(crate) fn replace(&mut self, text: &str) -> Result<(), Error> {
        self.within_limit(text).map(|()| self.set(text))
    }

    pub(crate) fn remove(&mut self, note: &Note) {
        let is_it = |block: &Block| matches!(&block.kind, Kind::Note(found) if found == note);
        if let Some(Block { range, .. }) = self.blocks().into_iter().find(is_it) {
            let start = self.text[..range.start].trim_end_matches([' ', '\t']).len();
            let rest = &self.text[range.end..];
            let end = self.text.len() - rest.split_once('\n').map_or(0, |(_, later)| later.len());
            let doubles_gap = self.text[..start].ends_with("\n\n") && self.text[end..].starts_with('\n');
            self.text.replace_range(start..end + usize::from(doubles_gap), "");
        }
    }

    /// A note that is there already is not added again.
    pub(crate) fn add(&mut self, draft: &Draft) -> Result<(), Error> {
        let has_it = |document: &Self| document.notes().iter().any(|note| draft.repeats(note));
        if has_it(self) {
            return Ok(());
        }
        let (at, opening) = self.opening_for(&draft.place).ok_or(Error::Unclosed(self.book.name()))?;
        let at = at + self.text[at..].find('\n').unwrap_or_default();
        let closing = if self.text[at..].starts_with("\n\n") || self.text[at..].trim().is_empty() { "" } else { "\n" };
        self.text.insert_str(at, &format!("{opening}- {}{closing}", draft.text));
        if has_it(self) { Ok(()) } else { Err(Error::Unclosed(self.book.name())) }
    }

    /// Where the next note for a place goes, and what must come before it there.
    fn opening_for(&self, place: &Place) -> Option<(usize, String)> {
        let blocks = self.blocks();
        let headed = |heading: &str| {
            blocks.iter().enumerate().find_map(|(index, block)| match &block.kind {
                Kind::Heading(scope) if scope.heading == heading => Some((index, scope.level)),
                _ => None,
            })
        };
        let last_under = |index: usize, level: usize| {
            let ends = |block: &Block| matches!(&block.kind, Kind::Heading(scope) if scope.level <= level);
            blocks[index + 1..].iter().take_while(|block| !ends(block)).last().unwrap_or(&blocks[index])
        };
        if let Some((index, _)) = headed(place.heading()) {
            let last = last_under(index, BELOW_HEADINGS);
            let in_list = matches!(last.kind, Kind::Note(_)) && self.text[last.range.clone()].starts_with("- ");
            return Some((last.range.end, if in_list { "\n" } else { "\n\n" }.to_owned()));
        }
        let (index, level) = headed(place.section())?;
        let marks = "#".repeat((level + 1).min(6));
        Some((last_under(index, level).range.end, format!("\n\n{marks} {}\n\n", place.heading())))
    }

    fn within_limit(&self, text: &str) -> Result<(), Error> {
        if text.len() > LARGEST { Err(Error::Full(self.book.name(), LARGEST / 1000)) } else { Ok(()) }
    }

    /// Adds whichever of the fixed sections are missing.
    fn set(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let text = if text.trim().is_empty() { opening_of(self.book) } else { &text };
        self.text = text.trim_end().lines().map(|line| with_spaced_marks(line) + "\n").collect();
        let blocks = self.blocks();
        for section in self.book.sections() {
            if !blocks.iter().any(|block| matches!(&block.kind, Kind::Heading(scope) if scope.heading == section)) {
                self.text += &format!("\n## {section}\n");
            }
        }
    }

    /// The headings, list items and other blocks at the top level. What is nested in an item is only its text.
    fn blocks(&self) -> Vec<Block> {
        let (mut blocks, mut scopes, mut depth, mut in_list) = (Vec::new(), Vec::<Scope>::new(), 0, false);
        for (event, range) in Parser::new(&self.text).into_offset_iter() {
            let tag = match event {
                Event::Start(tag) => tag,
                Event::End(_) => {
                    depth -= 1;
                    continue;
                }
                _ => continue,
            };
            depth += 1;
            if depth == 1 {
                in_list = matches!(tag, Tag::List(_));
            }
            if depth != if in_list { 2 } else { 1 } {
                continue;
            }
            let source = self.text[range.clone()].trim_end();
            let outer = scopes.last().cloned().unwrap_or_default();
            let is_label = outer.section == Some(SITES) && !source.contains([' ', '/', '\n']);
            let kind = match tag {
                Tag::Heading { level, .. } => Kind::Heading(self.enter(&mut scopes, level as usize, source)),
                Tag::Paragraph if is_label && (self.site_in)(source).is_some() => {
                    Kind::Heading(self.enter(&mut scopes, BELOW_HEADINGS, source))
                }
                Tag::HtmlBlock if source.trim_start().starts_with("<!--") && source.ends_with("-->") => Kind::Aside,
                Tag::Item => {
                    self.note(outer, source.trim_start().split_once(char::is_whitespace).unwrap_or_default().1)
                }
                _ => self.note(outer, source),
            };
            blocks.push(Block { range: range.start..range.start + source.len(), kind });
        }
        blocks
    }

    fn note(&self, scope: Scope, source: &str) -> Kind {
        let text = one_line(source);
        let first_word = text.split(' ').next().filter(|_| scope.section == Some(SITES));
        let site = scope.site.or_else(|| (self.site_in)(first_word?));
        let heading = site.clone().unwrap_or(scope.heading);
        if text.is_empty() { Kind::Aside } else { Kind::Note(Note { book: self.book, heading, site, text }) }
    }

    fn enter(&self, scopes: &mut Vec<Scope>, level: usize, source: &str) -> Scope {
        scopes.retain(|outer| outer.level < level);
        let outer = scopes.last().cloned().unwrap_or_default();
        let title = one_line(source.lines().next().unwrap_or_default().trim_matches(['#', '*', '_', ':', ' ']));
        let is_named = |name: &&str| words_of(name) == words_of(&title);
        let mut names = title.split(' ').filter(|word| outer.section == Some(SITES) || *word == title);
        let scope = if let Some(section) = self.book.sections().into_iter().find(is_named) {
            match outer.site {
                // A site may have tasks and errors of its own.
                Some(_) if outer.level > 1 => Scope { level, ..outer },
                _ => Scope { level, heading: section.to_owned(), section: Some(section), site: None },
            }
        } else if is_named(&self.book.name()) || title == title_of(self.book) {
            Scope { level, ..Scope::default() }
        } else if let Some(site) = names.find_map(self.site_in).or(outer.site) {
            Scope { level, heading: site.clone(), section: outer.section, site: Some(site) }
        } else {
            let heading = if outer.heading.is_empty() { title } else { format!("{}: {title}", outer.heading) };
            Scope { level, heading, section: outer.section, site: None }
        };
        scopes.push(scope.clone());
        scope
    }
}

/// Without a plain space after its marks, `###shop.example` is no heading in Markdown, and its notes would go to the
/// site above. Pasted text often has a no-break space there.
fn with_spaced_marks(line: &str) -> String {
    let (marks, rest) = line.split_at(line.len() - line.trim_start_matches(['#', '-', '*', '+']).len());
    match rest.strip_prefix('\u{a0}') {
        Some(rest) if !marks.is_empty() => format!("{marks} {rest}"),
        _ if marks.starts_with("##") && rest.starts_with(char::is_alphanumeric) => format!("{marks} {rest}"),
        _ => line.to_owned(),
    }
}

fn title_of(book: Book) -> &'static str {
    opening_of(book).lines().next().unwrap_or_default().trim_start_matches(['#', ' '])
}

fn opening_of(book: Book) -> &'static str {
    match book {
        Book::Preferences => {
            "# What Errand knows about me\n\n<!-- One note to a bullet. Every errand is told these. -->"
        }
        Book::Lessons => {
            "# What Errand has learned\n\n\
            <!-- One note to a bullet. A site's notes go under a heading such as \"### shop.example\". -->"
        }
    }
}
