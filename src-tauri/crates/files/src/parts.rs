//! Splits Markdown into parts of a given size, never inside a code block or a table row, with an outline to jump by.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

pub struct Parts {
    /// Never empty.
    pub texts: Vec<String>,
    pub outline: Vec<Heading>,
}

#[derive(Debug, PartialEq)]
pub struct Heading {
    pub level: usize,
    pub title: String,
    /// An index into `texts`.
    pub part: usize,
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
        let structure = Structure::of(markdown);
        let (mut texts, mut starts) = (Vec::new(), Vec::new());
        let mut start = 0;
        while start < markdown.len() || texts.is_empty() {
            let opening = structure.opening(markdown, start, size / 4);
            let end = structure.end_of_part(markdown, start, size - opening.len());
            let closing = if structure.code_around(end).is_some() { "\n```" } else { "" };
            texts.push(format!("{opening}{}{closing}", markdown[start..end].trim_matches('\n')));
            starts.push(start);
            start = end;
        }
        let outline = structure.headings.into_iter().map(|(at, level, title)| Heading {
            level,
            title,
            part: starts.partition_point(|start| *start <= at) - 1,
        });
        Self { texts, outline: outline.collect() }
    }
}

/// Where to read from: the heading that best fits `words`, or else the first line outside code that starts with
/// them, as a defined term does, or else the first that holds them.
pub fn section_start(markdown: &str, words: &str) -> Option<usize> {
    let plain = |text: &str| text.to_lowercase().replace(|c: char| c.is_whitespace() || "*`\\#[".contains(c), "");
    let (words, structure) = (plain(words), Structure::of(markdown));
    let titled = structure.headings.iter().filter(|(_, _, title)| plain(title).contains(&words));
    let line = |fits: &dyn Fn(&str) -> bool| {
        let mut lines =
            markdown.split_inclusive('\n').scan(0, |end, line| Some((std::mem::replace(end, *end + line.len()), line)));
        lines.find(|(at, line)| fits(&plain(line)) && structure.code_around(*at).is_none()).map(|(at, _)| at)
    };
    let is_term = |line: &str| line.strip_prefix(&words).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
    titled
        .min_by_key(|(_, _, title)| title.len())
        .map(|(at, ..)| *at)
        .or_else(|| line(&is_term))
        .or_else(|| line(&|line| line.contains(&words)))
}

impl Structure {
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

    /// What a part that starts inside a table or a code block needs in front of it.
    fn opening<'a>(&self, markdown: &'a str, start: usize, longest: usize) -> &'a str {
        let table = self.tables.iter().find(|(table, header)| header.end <= start && start < table.end);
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
                && !self.tables.iter().any(|(_, header)| header.start < *at && *at <= header.end)
        };
        let heading = self.headings.iter().rev().map(|(at, ..)| *at).find(|at| *at <= limit).filter(late);
        heading
            .or_else(|| after("\n\n").find(whole).filter(late))
            .or_else(|| after("\n").find(|at| whole(at) && !markdown[start..*at].trim().is_empty()))
            .or_else(|| after("\n").next().filter(late))
            .or_else(|| after(" ").next())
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
            let Parts { texts, outline } = Parts::new(&markdown, size);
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
        let from = |words| section_start(markdown, words).and_then(|start| markdown[start..].lines().next());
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
