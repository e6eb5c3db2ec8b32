//! Replaces text in a DOCX or a PPTX, however it is divided into runs.

use std::collections::HashSet;
use std::ops::Range;

use quick_xml::escape::escape;
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::refuse;
use super::splice::{Changes, Splices, prefix, source, writable};
use crate::read::{Package, package};
use crate::xml::{Element, Node};
use crate::{Error, size_in_words};

const MOST_REPLACEMENTS: usize = 200;
/// In characters.
const LONGEST_OLD: usize = 5000;
/// In bytes, over all the places.
const MOST_NEW_TEXT: usize = 20_000_000;
const PARTS_WITH_TEXT: [&str; 10] = [
    "header",
    "footer",
    "footnotes",
    "endnotes",
    "slide",
    "notesSlide",
    "slideLayout",
    "slideMaster",
    "diagramData",
    "diagramDrawing",
];
/// Word turns the first of each into the others as one types, and a reader cannot tell them apart.
const ALIKE: [&str; 4] = [" \u{a0}\u{202f}", "'‘’", "\"“”„", "-\u{2011}"];
/// Stands for something that a match cannot run across. No text holds it.
const BARRIER: &str = "\u{ffff}";

pub struct Replaced {
    pub bytes: Vec<u8>,
    /// For each replacement, in order.
    pub places: Vec<usize>,
}

/// Each pair is the old text and the new. Where two start at one place, the longer wins.
pub fn replace_text(bytes: &[u8], replacements: &[(&str, &str)]) -> Result<Replaced, Error> {
    let mut search = Search::new(replacements)?;
    let package = package(bytes)?;
    let mut changes = Changes::default();
    for (index, name) in parts_with_text(&package)?.iter().enumerate() {
        let (part, mut splices) = (package.xml(name)?, Splices::default());
        let root = part.root_element();
        if index == 0 && !matches!(root.name(), "document" | "presentation") {
            return refuse("The file is not a DOCX or a PPTX. For a workbook, use set_cells.");
        }
        for paragraph in part.descendants().filter(|node| node.name() == "p" && !is_prompt(*node, root)) {
            // Text boxes and diagrams are stored twice, for programs of different ages.
            let is_copy = root.name() == "drawing" || paragraph.ancestors().any(|above| above.name() == "Fallback");
            search.replace_in(paragraph, is_copy, &mut splices)?;
        }
        changes.edit(name, &part, &splices)?;
    }
    Ok(Replaced { bytes: changes.pack(bytes)?, places: search.places })
}

/// The main part comes first.
fn parts_with_text(package: &Package) -> Result<Vec<String>, Error> {
    let (mut names, mut seen, mut next) = (vec![package.main_part()?], HashSet::new(), 0);
    while let Some(name) = names.get(next) {
        let links = package.relationships(name).into_iter().filter(|link| PARTS_WITH_TEXT.contains(&&*link.kind));
        let present = links.map(|link| link.target).filter(|name| package.part(name).is_some());
        names.extend(present.filter(|name| seen.insert(name.to_lowercase())));
        next += 1;
    }
    Ok(names)
}

/// Text such as "Click to add a title", which no slide shows.
fn is_prompt(paragraph: Node, root: Node) -> bool {
    let placeholder = || paragraph.ancestors().find_map(|shape| shape.at("nvSpPr/nvPr/ph"));
    matches!(root.name(), "sldLayout" | "sldMaster") && placeholder().is_some_and(|it| it.get("type") != Some("ftr"))
}

struct Search {
    /// It has a group for each of `new`.
    pattern: Regex,
    /// Each new text, with its place in the caller's list.
    new: Vec<(usize, String)>,
    places: Vec<usize>,
    written: usize,
}

impl Search {
    fn new(replacements: &[(&str, &str)]) -> Result<Self, Error> {
        if !(1..=MOST_REPLACEMENTS).contains(&replacements.len()) {
            return refuse(format!("Give from 1 to {MOST_REPLACEMENTS} replacements."));
        }
        let mut sorted: Vec<_> = replacements.iter().enumerate().collect();
        sorted.sort_by_key(|(_, (old, _))| std::cmp::Reverse(old.chars().count()));
        let (mut groups, mut new) = (Vec::new(), Vec::new());
        for (index, (old, text)) in sorted {
            if !(1..=LONGEST_OLD).contains(&old.chars().count()) {
                return refuse(format!("Each `old` must have from 1 to {LONGEST_OLD} characters."));
            }
            let old = writable(old)?;
            let mut forms = vec![loosely(old.nfc()), loosely(old.nfd())];
            forms.dedup();
            let group = format!("({})", forms.join("|"));
            if groups.contains(&group) {
                return refuse(format!("{:?} is given twice as `old`. Give it once.", format!("{old:.80}")));
            }
            groups.push(group);
            new.push((index, writable(text)?));
        }
        let pattern =
            Regex::new(&groups.join("|")).or_else(|_| refuse("That is too much to seek at once. Give less."))?;
        Ok(Self { pattern, new, places: vec![0; replacements.len()], written: 0 })
    }

    fn replace_in(&mut self, paragraph: Node, is_copy: bool, splices: &mut Splices) -> Result<(), Error> {
        let mut line = Line { paragraph, text: String::new(), pieces: Vec::new() };
        line.gather(paragraph);
        let mut matches = Vec::new();
        for found in self.pattern.captures_iter(&line.text) {
            let mut groups = found.iter().skip(1).zip(&self.new);
            let Some((at, (index, new))) = groups.find_map(|(group, new)| Some((group?.range(), new))) else {
                continue;
            };
            self.places[*index] += usize::from(!is_copy);
            self.written += new.len();
            matches.push((at, new.as_str()));
        }
        if self.written > MOST_NEW_TEXT {
            return refuse(format!("That would add over {} of text, the limit.", size_in_words(MOST_NEW_TEXT as u64)));
        }
        line.rewrite(&matches, splices);
        Ok(())
    }
}

fn loosely(text: impl Iterator<Item = char>) -> String {
    let pattern = |c: char| match ALIKE.iter().find(|alike| alike.contains(c)) {
        Some(alike) => format!("[{}]", regex::escape(alike)),
        None => regex::escape(&c.to_string()),
    };
    text.map(pattern).collect()
}

/// A paragraph's text, and the element that holds each stretch of it.
struct Line<'a> {
    paragraph: Node<'a>,
    text: String,
    pieces: Vec<(Node<'a>, Range<usize>)>,
}

impl<'a> Line<'a> {
    fn is_word(&self) -> bool {
        self.paragraph.tag_name().namespace().is_some_and(|namespace| namespace.contains("wordprocessingml"))
    }

    fn gather(&mut self, parent: Node<'a>) {
        let namespace = self.paragraph.tag_name().namespace();
        for node in parent.children().filter(|node| node.tag_name().namespace() == namespace) {
            let text = match node.name() {
                "r" if !self.is_word() => node.at("t").and_then(|text| text.text()).unwrap_or_default(),
                "t" => &node.text().unwrap_or_default().replace('\n', " "),
                "tab" => "\t",
                "noBreakHyphen" => "\u{2011}",
                "br" if matches!(node.get("type"), Some("page" | "column")) => BARRIER,
                "br" | "cr" => "\n",
                "fld" | "sym" => BARRIER,
                "p" | "pPr" | "rPr" | "del" | "moveFrom" | "rt" => continue,
                _ => {
                    self.gather(node);
                    continue;
                }
            };
            self.pieces.push((node, self.text.len()..self.text.len() + text.len()));
            self.text += text;
        }
    }

    /// New text goes to the piece in which the old began, and so takes its formatting.
    fn rewrite(&self, matches: &[(Range<usize>, &str)], splices: &mut Splices) {
        for (node, piece) in &self.pieces {
            let rest = &matches[matches.partition_point(|(old, _)| old.end <= piece.start)..];
            let touching = &rest[..rest.partition_point(|(old, _)| old.start < piece.end)];
            if touching.is_empty() || piece.is_empty() {
                continue;
            }
            let (mut text, mut done) = (String::new(), piece.start);
            for (old, new) in touching {
                if old.start >= piece.start {
                    text.extend([&self.text[done..old.start], new]);
                }
                done = old.end.min(piece.end);
            }
            text += &self.text[done..piece.end];
            splices.replace(*node, &self.markup(*node, &text));
            // Word would fill a bound content control from its source again, and take the text for a prompt.
            for control in node.ancestors().filter_map(|above| above.at("sdtPr")) {
                control.all("dataBinding").chain(control.all("showingPlcHdr")).for_each(|tie| splices.replace(tie, ""));
            }
        }
    }

    /// Word has breaks and tabs inside a run, and PowerPoint has breaks between runs.
    fn markup(&self, old: Node, text: &str) -> String {
        let (p, text) = (prefix(self.paragraph), escape(text));
        if self.is_word() {
            let (open, close) = (format!(r#"<{p}t xml:space="preserve">"#), format!("</{p}t>"));
            let between = |element| format!("{close}<{p}{element}/>{open}");
            return format!("{open}{}{close}", text.replace('\n', &between("br")).replace('\t', &between("tab")));
        }
        let look = old.at("rPr").map(source).unwrap_or_default();
        let runs: Vec<_> = text.split('\n').map(|line| format!("<{p}r>{look}<{p}t>{line}</{p}t></{p}r>")).collect();
        runs.join(&format!("<{p}br>{look}</{p}br>"))
    }
}
