//! Splits Markdown into parts of a given size, never inside a code block or a table row, with an outline to jump by.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::Error;

/// Of every eleven bytes that a model is shown at once, how many go to the outline.
const OUTLINE_SHARE: usize = 2;

pub struct Parts {
    /// Never empty.
    pub texts: Vec<String>,
    pub outline: Vec<Heading>,
    /// Where each starts in the whole text.
    starts: Vec<usize>,
    /// The words that the first part starts at, if not at the beginning.
    section: Option<String>,
    outline_size: usize,
}

#[derive(Debug, PartialEq)]
pub struct Heading {
    pub level: usize,
    pub title: String,
    /// An index into `texts`.
    pub part: usize,
    start: usize,
}

#[derive(Default)]
struct Structure {
    code: Vec<Range<usize>>,
    /// Each table, and its header with the rule below.
    tables: Vec<(Range<usize>, Range<usize>)>,
    /// Where each starts, with its level and title.
    headings: Vec<(usize, usize, String)>,
}

impl Parts {
    /// `size` is in bytes. Only a code block or a row that is itself larger than a part is divided.
    pub fn new(markdown: &str, size: usize) -> Self {
        Self::split(markdown, Structure::of(markdown), 0, size)
    }

    /// For a model that reads `page_size` at once, from `section` on. Text that is not Markdown gets nothing added.
    pub fn for_model(text: &str, is_markdown: bool, section: Option<&str>, page_size: usize) -> Result<Self, Error> {
        let outline_size = page_size * OUTLINE_SHARE / 11;
        let split =
            |structure, start| Self { outline_size, ..Self::split(text, structure, start, page_size - outline_size) };
        let structure = if is_markdown { Structure::of(text) } else { Structure::default() };
        let section = section.map(str::trim).filter(|section| !section.is_empty());
        let Some(start) = section.map_or(Some(0), |words| structure.section_start(text, words)) else {
            let outline = split(structure, 0).outline_text().unwrap_or_default();
            return Err(Error::Refused(
                format!("No heading or line has those words.\n{outline}").trim_end().to_owned(),
            ));
        };
        Ok(Self { section: section.map(str::to_owned), ..split(structure, start) })
    }

    /// The number, counted from 1, of the part that holds this byte of the whole text.
    pub fn number_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|start| *start <= offset)
    }

    /// The last heading at or before this byte of the whole text.
    pub fn heading_at(&self, offset: usize) -> Option<&Heading> {
        self.outline[..self.outline.partition_point(|heading| heading.start <= offset)].last()
    }

    /// Such as `part 2 of 5`, or nothing if there is only the whole.
    pub fn place(&self, number: usize) -> Option<String> {
        let part = (self.texts.len() > 1).then(|| format!("part {number} of {}", self.texts.len()));
        let from = self.section.as_ref().map(|section| format!("from “{}”", clip(section, 60)));
        part.into_iter().chain(from).reduce(|part, from| format!("{part} {from}"))
    }

    /// One part under a line of `names` and a `note`, with the outline before the first and a pointer to the next.
    pub fn show(&self, number: usize, names: &[&str], note: Option<&str>) -> Result<String, Error> {
        let total = self.texts.len();
        let text = number.checked_sub(1).and_then(|index| self.texts.get(index)).ok_or_else(|| {
            Error::Refused(format!("There is only {total} part{}, counted from 1.", if total == 1 { "" } else { "s" }))
        })?;
        let place = self.place(number);
        let header: Vec<_> = names.iter().copied().filter(|name| !name.is_empty()).chain(place.as_deref()).collect();
        let outline = (total > 1 && number == 1 && self.section.is_none()).then(|| self.outline_text()).flatten();
        let same = if self.section.is_some() { " with the same section" } else { "" };
        let next = (number < total).then(|| format!("(continues in part {}{same})", number + 1));
        let blocks = [Some(header.join(" · ")), outline, note.map(str::to_owned), Some(text.clone()), next];
        Ok(blocks.into_iter().flatten().filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n"))
    }

    /// The headings of each part, down to the deepest level that fits.
    fn outline_text(&self) -> Option<String> {
        let down_to = |level: usize| {
            let kept: Vec<_> = self.outline.iter().filter(|heading| heading.level <= level).collect();
            let parts = kept.chunk_by(|a, b| a.part == b.part).map(|part| {
                let titles: Vec<_> = part.iter().map(|heading| clip(&heading.title, 60)).collect();
                let is_page = |title: &String| title.strip_prefix("Page ").is_some_and(|n| n.parse::<u32>().is_ok());
                let titles = match &titles[..] {
                    [first, _, .., last] if titles.iter().all(is_page) => format!("{first} to {last}"),
                    titles => titles.join("; "),
                };
                format!("\n{}: {titles}", part[0].part + 1)
            });
            (parts.collect::<String>(), kept.len() < self.outline.len())
        };
        let shallowest = self.outline.iter().map(|heading| heading.level).min()?;
        let fitting = (shallowest + 1..=6).rev().map(down_to).find(|(text, _)| text.len() <= self.outline_size);
        let (text, pruned) = fitting.unwrap_or_else(|| (down_to(shallowest + 1).0, true));
        let rest = if pruned { "\n(`section` also finds the headings left out here)" } else { "" };
        Some(format!("Outline, by part:{}{rest}", clip(&text, self.outline_size)))
    }

    fn split(markdown: &str, structure: Structure, first: usize, size: usize) -> Self {
        let (mut texts, mut starts) = (Vec::new(), Vec::new());
        let mut start = first;
        while start < markdown.len() || texts.is_empty() {
            let opening = structure.opening(markdown, start, size / 4);
            let end = structure.end_of_part(markdown, start, size - opening.len());
            let closing = if structure.code_around(end).is_some() { "\n```" } else { "" };
            texts.push(format!("{opening}{}{closing}", markdown[start..end].trim_matches('\n')));
            starts.push(start);
            start = end;
        }
        let outline = structure.headings.into_iter().filter(|(at, ..)| *at >= first).map(|(at, level, title)| {
            Heading { level, title, part: starts.partition_point(|start| *start <= at) - 1, start: at }
        });
        let outline = outline.collect();
        Self { texts, outline, starts, section: None, outline_size: size }
    }
}

fn clip(text: &str, limit: usize) -> String {
    text.char_indices().nth(limit).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

impl Structure {
    /// Where to read from: the heading that best fits `words`, or else the first line outside code that starts with
    /// them, as a defined term does, or else the first that holds them.
    fn section_start(&self, markdown: &str, words: &str) -> Option<usize> {
        let plain = |text: &str| text.to_lowercase().replace(|c: char| c.is_whitespace() || "*`\\#[".contains(c), "");
        let words = plain(words);
        let titled = self.headings.iter().filter(|(_, _, title)| plain(title).contains(&words));
        let line = |fits: &dyn Fn(&str) -> bool| {
            let mut lines = markdown
                .split_inclusive('\n')
                .scan(0, |end, line| Some((std::mem::replace(end, *end + line.len()), line)));
            lines.find(|(at, line)| fits(&plain(line)) && self.code_around(*at).is_none()).map(|(at, _)| at)
        };
        let is_term =
            |line: &str| line.strip_prefix(&words).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
        // "Slide 1" means the first slide, even if the tenth has a shorter title.
        let runs_on =
            |title: &str| plain(title).split_once(&words).is_some_and(|(_, rest)| rest.starts_with(char::is_numeric));
        titled
            .min_by_key(|(_, _, title)| (runs_on(title), title.len()))
            .map(|(at, ..)| *at)
            .or_else(|| line(&is_term))
            .or_else(|| line(&|line| line.contains(&words)))
    }

    fn of(markdown: &str) -> Self {
        let mut structure = Self::default();
        let mut in_heading = false;
        for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(_)) => structure.code.push(range),
                Event::Start(Tag::Table(_)) => {
                    let header: usize = markdown[range.clone()].split_inclusive('\n').take(2).map(str::len).sum();
                    structure.tables.push((range.clone(), range.start..range.start + header));
                }
                Event::Start(Tag::Heading { level, .. }) => {
                    in_heading = true;
                    structure.headings.push((range.start, level as usize, String::new()));
                }
                Event::End(TagEnd::Heading(_)) => in_heading = false,
                Event::Text(text) | Event::Code(text) if in_heading => {
                    structure.headings.last_mut().into_iter().for_each(|(_, _, title)| title.push_str(&text));
                }
                _ => {}
            }
        }
        structure
    }

    fn code_around(&self, at: usize) -> Option<&Range<usize>> {
        self.code.get(self.code.partition_point(|code| code.end <= at)).filter(|code| code.start < at)
    }

    /// The table around this place, or else the next.
    fn table_from(&self, at: usize) -> Option<&(Range<usize>, Range<usize>)> {
        self.tables.get(self.tables.partition_point(|(table, _)| table.end <= at))
    }

    /// What a part that starts inside a table or a code block needs in front of it.
    fn opening<'a>(&self, markdown: &'a str, start: usize, longest: usize) -> &'a str {
        let table = self.table_from(start).filter(|(_, header)| header.end <= start);
        match table.filter(|(_, header)| header.len() <= longest) {
            Some((_, header)) => &markdown[header.clone()],
            None if self.code_around(start).is_some() => "```\n",
            None => "",
        }
    }

    fn end_of_part(&self, markdown: &str, start: usize, size: usize) -> usize {
        if markdown.len() - start <= size {
            return markdown.len();
        }
        let limit = (0..=start + size).rev().find(|at| markdown.is_char_boundary(*at)).unwrap_or(start);
        let late = |at: &usize| *at > start + size / 2;
        let after = |mark: &'static str| {
            markdown[start..limit].rmatch_indices(mark).map(move |(at, _)| start + at + mark.len())
        };
        let whole = |at: &usize| {
            self.code_around(*at).is_none()
                && !self.table_from(*at - 1).is_some_and(|(_, header)| header.start < *at && *at <= header.end)
        };
        let before = &self.headings[..self.headings.partition_point(|(at, ..)| *at <= limit)];
        let heading = before.last().map(|(at, ..)| *at).filter(late);
        heading
            .or_else(|| after("\n\n").find(whole).filter(late))
            .or_else(|| after("\n").find(|at| whole(at) && !markdown[start..*at].trim().is_empty()))
            .or_else(|| after("\n").next().filter(late))
            .or_else(|| ["},", " ", ","].into_iter().find_map(|mark| after(mark).next().filter(late)))
            .unwrap_or(limit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_blocks_and_rows_stay_whole_at_every_size() {
        let code = "```\nfirst()\n\n# not a heading\nsecond()\n```";
        let rows: Vec<_> = (0..30).map(|row| format!("| row {row} | é |")).collect();
        let markdown = format!(
            "# One\n\n{}\n\n{code}\n\n## Two\n\n| a | b |\n|---|---|\n{}\n",
            "word ".repeat(40),
            rows.join("\n")
        );
        for size in 90..400 {
            let Parts { texts, outline, .. } = Parts::new(&markdown, size);
            assert!(texts.iter().all(|text| text.len() <= size), "{size}");
            assert_eq!(texts.iter().filter(|text| text.contains(code)).count(), 1, "{size}");
            assert_eq!(texts.join(" ").matches("word").count(), 40);
            for row in &rows {
                let holders: Vec<_> = texts.iter().filter(|text| text.contains(row)).collect();
                assert!(matches!(holders[..], [only] if only.contains("| a | b |\n|---|---|\n")), "{size}: {row}");
            }
            assert_eq!(outline.iter().map(|heading| heading.title.as_str()).collect::<Vec<_>>(), ["One", "Two"]);
            assert!(texts[outline[1].part].contains("## Two"));
        }
    }

    #[test]
    fn a_section_starts_at_its_heading_or_term() {
        let markdown =
            "# Files and trees\n\nSee os.copy too.\n\nos.copyfile(a)\n\nos.copy(*a*)\n\n## Trees\n\nTall ones.\n";
        let from = |words| {
            Structure::of(markdown).section_start(markdown, words).and_then(|start| markdown[start..].lines().next())
        };
        assert_eq!(from("trees"), Some("## Trees"));
        assert_eq!(from("os.copy"), Some("os.copy(*a*)"));
        assert_eq!(from("ONES"), Some("Tall ones."));
        assert_eq!(from("shrubs"), None);
    }

    #[test]
    fn a_code_block_larger_than_a_part_is_fenced_in_each() {
        let Parts { texts, .. } = Parts::new(&format!("```\n{}```", "line()\n".repeat(50)), 100);
        assert!(texts.iter().all(|text| text.starts_with("```\n") && text.ends_with("\n```")), "{texts:?}");
        assert_eq!(texts.concat().matches("line()").count(), 50);
    }

    #[test]
    fn text_with_no_breaks_and_no_text_at_all_both_have_parts() {
        assert_eq!(Parts::new(&"語".repeat(100), 100).texts.concat(), "語".repeat(100));
        assert_eq!(Parts::new("", 100).texts, [""]);
    }
}
