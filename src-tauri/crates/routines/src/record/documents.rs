//! Ties the tables that a model typed into a document to where their rows came from, so that they are fresh each run.

use errand_files::Workspace;
use errand_protocol::Row;

use super::conditions;
use super::repetition::Loop;
use super::taken::Taken;
use super::vocabulary::{Vocabulary, replace_whole};
use crate::format::{Collection, Table};
use crate::place::{cells, lines_in};
use crate::template::{DOWNLOAD, Medium, ROW, between_placeholders, literal};
use crate::text::{mentions, same_value, unused_name};
use crate::{Action, dates, rows};

/// A table as the model wrote it.
struct Written {
    header: Vec<String>,
    lines: Vec<Vec<String>>,
    /// The positions of the columns that its last line added up.
    totals: Vec<usize>,
}

struct Sources<'a> {
    earlier: &'a mut [Taken],
    loops: &'a mut [Loop],
    vocabulary: &'a mut Vocabulary,
    workspace: &'a Workspace,
}

pub(super) fn tie_to_tables(
    taken: &mut [Taken],
    loops: &mut [Loop],
    vocabulary: &mut Vocabulary,
    workspace: &Workspace,
) {
    for at in 0..taken.len() {
        let (earlier, [own, ..]) = taken.split_at_mut(at) else { continue };
        let mut sources = Sources { earlier, loops, vocabulary, workspace };
        match &mut own.action {
            Action::Table(table) => table.columns = titles_of(workspace, &own.after.file, sources.earlier),
            Action::Document { content, formulas, .. } => {
                let tied = sources.tie(content);
                if tied != *content {
                    (*content, *formulas) = (tied, Vec::new());
                }
            }
            Action::Tool { name, arguments } if name == "write_file" => {
                let given = |key: &str| arguments.get(key).and_then(|text| text.as_str()).unwrap_or_default();
                let path = given("path").to_owned();
                let written = path.ends_with(".csv").then(|| read_table(&path, given("content").as_bytes())).flatten();
                if let Some(file) = written.and_then(|(header, lines)| sources.source_of(&Written::new(header, lines)))
                {
                    own.action =
                        Action::Document { path, content: format!("![]({file})"), formulas: Vec::new(), locale: None };
                }
            }
            _ => {}
        }
    }
}

/// The titles that the page itself showed. A list of cards is given titles that a redesign would change.
fn titles_of(workspace: &Workspace, file: &Option<String>, earlier: &[Taken]) -> Vec<String> {
    let header = file.as_ref().and_then(|file| read_table(file, &workspace.read(file).ok()?)).unwrap_or_default().0;
    let titles: Vec<_> = header.into_iter().filter(|title| !title.is_empty()).collect();
    let shown: Vec<_> = earlier.iter().flat_map(|taken| &taken.seen).flat_map(|text| lines_in(text)).collect();
    let is_shown = shown.iter().any(|line| titles.iter().all(|title| cells(line).contains(&title.as_str())));
    if is_shown { titles.iter().map(|title| literal(title)).collect() } else { Vec::new() }
}

pub(crate) fn read_table(path: &str, bytes: &[u8]) -> Option<(Vec<String>, Vec<Vec<String>>)> {
    let sheet = errand_files::read::sheets(path, bytes).ok()?.into_iter().next()?;
    let lines = sheet.rows.iter().map(|row| row.into_iter().map(str::to_owned).collect()).collect();
    Some((sheet.header, lines))
}

pub(super) fn is_rule(line: &str) -> bool {
    line.contains('-') && line.contains('|') && line.chars().all(|c| "|-: ".contains(c))
}

impl Written {
    fn new(header: Vec<String>, mut lines: Vec<Vec<String>>) -> Self {
        let is_total =
            |line: &mut Vec<String>| line.iter().any(|cell| ["total", "sum"].iter().any(|word| mentions(cell, word)));
        let last = lines.pop_if(is_total).unwrap_or_default();
        let totals =
            (0..last.len().min(header.len())).filter(|at| last[*at].contains(|c: char| c.is_ascii_digit())).collect();
        Self { header, lines, totals }
    }

    /// For each column, the name of the cell that it holds, and the rows that its lines are, in their order.
    fn trace_to<'a>(&self, source: &'a [Row]) -> Option<(Vec<String>, Vec<&'a Row>)> {
        let holds = |row: &Row, at: usize, cell: &String| {
            let dates = [&row[at].1, cell].map(|text| dates::read(text, None).ok().flatten());
            same_value(&row[at].1, cell) || dates[0].is_some() && dates[0] == dates[1]
        };
        let mut picked: Vec<&Row> = Vec::new();
        for line in &self.lines {
            let is_free = |row: &&Row| !picked.iter().any(|taken| std::ptr::eq(*taken, *row));
            let has_line =
                |row: &&Row| line.iter().all(|cell| cell.is_empty() || (0..row.len()).any(|at| holds(row, at, cell)));
            picked.push(source.iter().filter(is_free).find(has_line)?);
        }
        let first = *picked.first()?;
        let column_for = |column: usize| {
            let fills = |at: &usize| {
                picked
                    .iter()
                    .zip(&self.lines)
                    .all(|(row, line)| *at < row.len() && line.get(column).is_some_and(|cell| holds(row, *at, cell)))
            };
            (0..first.len()).find(fills).map(|at| rows::column_name(first, at))
        };
        Some(((0..self.header.len()).map(column_for).collect::<Option<_>>()?, picked))
    }
}

impl Sources<'_> {
    /// Puts an inclusion in the place of each table whose source is found.
    fn tie(&mut self, content: &str) -> String {
        let (lines, mut tied, mut at): (Vec<_>, Vec<String>, _) = (content.split('\n').collect(), Vec::new(), 0);
        let split = |line: &&str| {
            line.trim().trim_matches('|').split('|').map(|cell| cell.trim().trim_matches('*').to_owned()).collect()
        };
        while let Some(line) = lines.get(at) {
            let is_table = line.contains('|') && lines.get(at + 1).is_some_and(|next| is_rule(next.trim()));
            let length = if is_table { lines[at..].iter().take_while(|line| line.contains('|')).count() } else { 1 };
            let written =
                is_table.then(|| Written::new(split(line), lines[at + 2..at + length].iter().map(split).collect()));
            match written.and_then(|written| self.source_of(&written)) {
                Some(file) => tied.push(format!("![]({file})")),
                None => tied.extend(lines[at..at + length].iter().map(|line| (*line).to_owned())),
            }
            at += length;
        }
        tied.join("\n")
    }

    /// The name of the file that will hold the table's rows.
    fn source_of(&mut self, written: &Written) -> Option<String> {
        let tables = self.earlier.iter().flat_map(|taken| &taken.tables).map(|table| &table.file);
        let files: Vec<_> =
            tables.chain(self.loops.iter().filter_map(|looped| Some(&looped.each.collect.as_ref()?.file))).collect();
        let file = unused_name("rows", |name| files.contains(&&format!("{name}.csv"))) + ".csv";
        self.collected(written, &file).or_else(|| self.extracted(written)).or_else(|| self.shown(written, &file))
    }

    fn collected(&mut self, written: &Written, file: &str) -> Option<String> {
        let earlier = &*self.earlier;
        let is_free = |looped: &&mut Loop| {
            looped.each.collect.is_none()
                && looped.span.end <= earlier.len()
                && looped.rows.len() == written.lines.len()
        };
        self.loops.iter_mut().filter(is_free).find_map(|looped| {
            let known = |(row, round): (&Row, &std::ops::Range<usize>)| {
                let readings = earlier[round.clone()].iter().flat_map(|taken| &taken.readings);
                let own = (0..row.len()).map(|at| (format!("{ROW}{}", rows::column_name(row, at)), row[at].1.clone()));
                own.chain(readings.map(|(place, value)| (place.name.clone(), value.clone()))).collect()
            };
            let source: Vec<Row> = looped.rows.iter().zip(&looped.rounds).map(known).collect();
            let names = written.trace_to(&source)?.0;
            let columns =
                written.header.iter().zip(names).map(|(title, name)| (literal(title), format!("{{{name}}}"))).collect();
            let totals = written.totals.iter().map(|at| literal(&written.header[*at])).collect();
            looped.each.collect = Some(Collection { file: file.to_owned(), columns, totals });
            Some(file.to_owned())
        })
    }

    fn extracted(&mut self, written: &Written) -> Option<String> {
        self.earlier.iter_mut().rev().find_map(|taken| {
            let (Action::Table(table), Some(path)) = (&mut taken.action, &taken.after.file) else { return None };
            let (header, lines) = read_table(path, &self.workspace.read(path).ok()?)?;
            let source: Vec<Row> = lines.into_iter().map(|line| header.iter().cloned().zip(line).collect()).collect();
            let is_untouched = table.conditions.is_empty() && table.totals.is_empty();
            *table = cut_to(written, &source, table.clone(), self.vocabulary).filter(|_| is_untouched)?;
            Some(table.file.clone())
        })
    }

    /// The model read the rows off the screen, perhaps turning the pages by hand.
    fn shown(&mut self, written: &Written, file: &str) -> Option<String> {
        (0..self.earlier.len()).find_map(|at| {
            let turns = self.earlier[at + 1..].iter().take_while(|taken| taken.turns_page()).count();
            let seen = self.earlier[at..=at + turns].iter().flat_map(|taken| &taken.seen);
            let lines: Vec<_> = seen.flat_map(|text| lines_in(text)).filter(|line| line.contains(" | ")).collect();
            let header = cells(lines.iter().find(|line| !crate::text::has_digit(line))?);
            let mut source: Vec<Row> = Vec::new();
            for line in
                lines.iter().map(|line| cells(line)).filter(|line| *line != header && line.len() + 1 >= header.len())
            {
                let row = header.iter().zip(line).map(|(title, text)| ((*title).to_owned(), text.to_owned())).collect();
                source.extend((!source.contains(&row)).then_some(row));
            }
            let mut table =
                cut_to(written, &source, Table { file: file.to_owned(), ..Table::default() }, self.vocabulary)?;
            table.max_pages = (turns == 0 && table.conditions.is_empty()).then_some(1);
            self.earlier[at].tables.push(table);
            self.earlier[at + 1..=at + turns].iter_mut().for_each(|turn| turn.is_needless = true);
            Some(file.to_owned())
        })
    }
}

fn cut_to(written: &Written, source: &[Row], table: Table, vocabulary: &mut Vocabulary) -> Option<Table> {
    let (columns, picked) = written.trace_to(source)?;
    let picked: Vec<Row> = picked.into_iter().cloned().collect();
    let mut trial = vocabulary.clone();
    let (conditions, _) =
        conditions::infer(&picked, source, &mut trial, &|_| false).filter(|(_, is_from_task)| *is_from_task)?;
    *vocabulary = trial;
    let columns: Vec<_> = columns.iter().map(|column| literal(column)).collect();
    Some(Table { totals: written.totals.iter().map(|at| columns[*at].clone()).collect(), columns, conditions, ..table })
}

impl Vocabulary {
    /// `download` is the path of the file that was last downloaded.
    pub(super) fn document(&self, content: &str, download: Option<&String>) -> String {
        let line = |line: &str| match (line.trim_start().starts_with("!["), download) {
            (false, _) => self.in_prose(line, Medium::Markdown),
            (true, Some(path)) if line.contains(path.as_str()) => format!("![]({{{DOWNLOAD}}})"),
            // The thread's own folder is another on each run.
            (true, _) => {
                line.rsplit_once("/outputs/").map_or(literal(line), |(_, name)| literal(&format!("![]({name}")))
            }
        };
        content.split('\n').map(line).collect::<Vec<_>>().join("\n")
    }

    /// A document may spell a date otherwise than the page did.
    pub(super) fn in_prose(&self, text: &str, medium: Medium) -> String {
        let mut template = self.generalise(&literal(text), medium, None);
        for (term, format) in
            self.terms.iter().filter_map(|term| Some((term, term.parameter.as_ref()?.date_format.as_ref()?)))
        {
            let Ok(Some(date)) = dates::read(&term.value, Some(format)) else { continue };
            let formats: &[_] = if dates::has_day(format) {
                &["%-d %B %Y", "%B %-d, %Y", "%Y-%m-%d"]
            } else {
                &["%B %Y", "%b %Y", "%Y-%m", "%B"]
            };
            for spelled in formats.iter().filter_map(|format| dates::write(date, format)) {
                template = between_placeholders(&template, |text| {
                    replace_whole(text, &spelled, &format!("{{{}}}", term.name))
                });
            }
        }
        template
    }
}

impl Taken {
    /// Whether the file is one that a run hands over by itself.
    pub(super) fn gives(&self, path: &str) -> bool {
        let made = if let Action::Document { path, .. } = &self.action { Some(path) } else { None };
        let name = |path: &str| path.rsplit('/').next().map(str::to_owned);
        self.after.downloads.iter().chain(&self.after.file).chain(made).any(|own| name(own) == name(path))
    }
}
