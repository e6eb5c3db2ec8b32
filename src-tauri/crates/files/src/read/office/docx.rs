//! A Word document as Markdown, as it stands with its tracked changes accepted.

use std::collections::HashMap;

use roxmltree::Node;

use super::numbering::Numbering;
use super::{Related, Source, at, attribute, children, is_fallback, name, value};
use crate::Error;
use crate::read::Package;
use crate::read::markdown::{Blocks, check_length, link, one_line, paragraph, table};

const LONGEST_ANCESTRY: usize = 20;
/// The limit of Word itself.
const MOST_COLUMNS: usize = 63;
/// Each kind's part and element, and what its labels start with.
const NOTES: [(&str, &str, &str); 3] =
    [("footnotes", "footnote", ""), ("endnotes", "endnote", "e"), ("comments", "comment", "c")];

struct Reader<'a> {
    source: Source<'a>,
    styles: HashMap<&'a str, Node<'a, 'a>>,
    numbering: Numbering,
    /// The labels of the notes that the text refers to, in order.
    cited: Vec<String>,
}

/// A paragraph that is being read.
#[derive(Default)]
struct Line {
    text: String,
    /// Text boxes and charts, which follow it.
    floating: Blocks,
    /// For each open field, its instruction and where its result starts in `text`.
    fields: Vec<(String, usize)>,
}

pub(in crate::read) fn text(package: &Package) -> Result<String, Error> {
    let source = Source::new(package);
    let (document, related) = source.open(&package.main_part()?)?;
    let optional = |kind| related.all(kind).first().and_then(|part| package.xml(part).ok());
    let styles = optional("styles");
    let styles = styles.iter().flat_map(|styles| children(styles.root_element(), "style"));
    let mut reader = Reader {
        source,
        styles: styles.filter_map(|style| Some((attribute(style, "styleId")?, style))).collect(),
        numbering: optional("numbering").map(|part| Numbering::new(part.root_element())).unwrap_or_default(),
        cited: Vec::new(),
    };
    let mut out = Blocks::default();
    reader.margins("header", "Header", &related, &mut out)?;
    reader.blocks(document.root_element(), &related, &mut out)?;
    reader.notes(&related, &mut out)?;
    reader.margins("footer", "Footer", &related, &mut out)?;
    Ok(out.text)
}

impl Reader<'_> {
    fn margins(&mut self, kind: &str, label: &str, related: &Related, out: &mut Blocks) -> Result<(), Error> {
        let mut seen = std::collections::HashSet::new();
        for part in related.all(kind) {
            let (margin, related) = self.source.open(part)?;
            let text = self.content(margin.root_element(), &related)?;
            if !text.is_empty() && seen.insert(text.clone()) {
                out.push(&format!("{label}:{}{text}", if text.contains('\n') { "\n\n" } else { " " }))?;
            }
        }
        Ok(())
    }

    fn notes(&mut self, related: &Related, out: &mut Blocks) -> Result<(), Error> {
        let mut notes = HashMap::new();
        for (kind, element, prefix) in NOTES {
            let Some(part) = related.all(kind).pop() else { continue };
            let (list, related) = self.source.open(part)?;
            for note in children(list.root_element(), element) {
                let by = attribute(note, "author").map(|author| format!("Comment by {author}: ")).unwrap_or_default();
                let label = format!("{prefix}{}", attribute(note, "id").unwrap_or_default());
                notes.insert(label, by + &one_line(&self.content(note, &related)?));
            }
        }
        let mut cited = self.cited.iter().filter_map(|label| notes.remove_entry(label));
        cited.try_for_each(|(label, note)| out.push(&format!("[^{label}]: {note}")))
    }

    fn content(&mut self, parent: Node, related: &Related) -> Result<String, Error> {
        let mut out = Blocks::default();
        self.blocks(parent, related, &mut out)?;
        Ok(out.text)
    }

    fn blocks(&mut self, parent: Node, related: &Related, out: &mut Blocks) -> Result<(), Error> {
        parent.children().filter(|node| is_shown(*node)).try_for_each(|node| match name(node) {
            "p" => self.paragraph(node, related, out),
            "tbl" => out.push(&self.table(node, related)?),
            _ => self.blocks(node, related, out),
        })
    }

    fn paragraph(&mut self, node: Node, related: &Related, out: &mut Blocks) -> Result<(), Error> {
        let mut line = Line::default();
        self.inline(node, related, &mut line)?;
        let style = |id: Option<&str>| self.styles.get(id?).copied();
        let ancestry = std::iter::successors(style(value(node, "pPr/pStyle")), |last| style(value(*last, "basedOn")));
        let styles: Vec<_> = ancestry.take(LONGEST_ANCESTRY).collect();
        let setting = |path| value(node, path).or_else(|| styles.iter().find_map(|style| value(*style, path)));
        let number = |path| setting(path).and_then(|number| number.parse::<usize>().ok());
        // Built-in styles have English names in every language, but an id only by custom.
        let named = setting("name").or(value(node, "pPr/pStyle")).unwrap_or_default().to_lowercase();
        let by_name =
            if named == "title" { Some(1) } else { named.strip_prefix("heading").and_then(|n| n.trim().parse().ok()) };
        let heading = by_name.or(number("pPr/outlineLvl").filter(|level| *level < 9).map(|level| level + 1));
        let depth = number("pPr/numPr/ilvl").unwrap_or(0);
        let is_removed = line.text.is_empty() && at(node, "pPr/rPr/del").is_some();
        let label =
            setting("pPr/numPr/numId").filter(|_| !is_removed).and_then(|list| self.numbering.next(list, depth));
        match (heading, label) {
            _ if line.text.trim().is_empty() => {}
            (Some(level), label) => {
                let title = one_line(&format!("{} {}", label.unwrap_or_default(), line.text));
                out.push(&format!("{} {title}", "#".repeat(level.clamp(1, 6))))?;
            }
            (None, Some(label)) => out.push_item(depth, &label, &line.text)?,
            (None, None) => out.push(&paragraph(&line.text))?,
        }
        out.push(&line.floating.text)
    }

    fn inline(&mut self, parent: Node, related: &Related, line: &mut Line) -> Result<(), Error> {
        for node in parent.children().filter(|node| is_shown(*node)) {
            let (text, start) = (node.text().unwrap_or_default(), line.text.len());
            let note = NOTES.iter().find(|(_, element, _)| name(node).strip_suffix("Reference") == Some(element));
            if let Some((_, _, prefix)) = note {
                let label = format!("{prefix}{}", attribute(node, "id").unwrap_or_default());
                line.text.push_str(&format!("[^{label}]"));
                self.cited.push(label);
            }
            match name(node) {
                "pPr" | "rPr" | "sdtPr" | "rt" => {}
                "t" => line.text.push_str(text),
                "tab" | "ptab" => line.text.push('\t'),
                "br" | "cr" => line.text.push('\n'),
                "noBreakHyphen" => line.text.push('-'),
                "instrText" => line.fields.last_mut().into_iter().for_each(|(field, _)| field.push_str(text)),
                "fldChar" => line.mark_field(node),
                "txbxContent" => self.blocks(node, related, &mut line.floating)?,
                "docPr" | "chart" | "relIds" => {
                    line.floating.push(&self.source.graphic(node, related)?.unwrap_or_default())?;
                }
                "hyperlink" | "fldSimple" => {
                    self.inline(node, related, line)?;
                    line.link(start, related.of(node, "id").or(attribute(node, "instr").and_then(linked_address)));
                }
                _ => self.inline(node, related, line)?,
            }
            check_length(line.text.len())?;
        }
        Ok(())
    }

    fn table(&mut self, node: Node, related: &Related) -> Result<String, Error> {
        let (mut rows, mut length) = (Vec::new(), 0);
        for row in members(node, "tr").into_iter().filter(|row| at(*row, "trPr/del").is_none()) {
            let span = |node, path| value(node, path).and_then(|span| span.parse().ok()).unwrap_or(0).min(MOST_COLUMNS);
            let mut cells = vec![String::new(); span(row, "trPr/gridBefore")];
            for cell in members(row, "tc") {
                let text = self.content(cell, related)?;
                length += text.len();
                check_length(length)?;
                let end = (cells.len() + span(cell, "tcPr/gridSpan")).min(MOST_COLUMNS);
                cells.push(text);
                cells.resize(end.max(cells.len()), String::new());
            }
            rows.push(cells);
        }
        // A table inside another can only be lines in a cell.
        if node.ancestors().any(|outer| name(outer) == "tc") {
            return Ok(rows.iter().map(|cells| cells.join("; ")).collect::<Vec<_>>().join("\n"));
        }
        Ok(table(&rows))
    }
}

impl Line {
    fn mark_field(&mut self, mark: Node) {
        match attribute(mark, "fldCharType") {
            Some("begin") => self.fields.push((String::new(), self.text.len())),
            Some("end") => {
                self.fields.pop().into_iter().for_each(|(field, start)| self.link(start, linked_address(&field)))
            }
            _ => {}
        }
    }

    /// Makes a link of the text from `start` on.
    fn link(&mut self, start: usize, address: Option<&str>) {
        if let Some(linked) = self.text.get(start..).zip(address).map(|(text, address)| link(text, address)) {
            self.text.replace_range(start.., &linked);
        }
    }
}

fn linked_address(field: &str) -> Option<&str> {
    field.trim().strip_prefix("HYPERLINK")?.trim().strip_prefix('"')?.split('"').next()
}

fn is_shown(node: Node) -> bool {
    let hidden = at(node, "rPr/vanish").is_some_and(|flag| !matches!(attribute(flag, "val"), Some("0" | "false")));
    node.is_element() && !hidden && !is_fallback(node) && !matches!(name(node), "del" | "moveFrom")
}

/// A table's rows or a row's cells, some of which may be wrapped in content controls.
fn members<'a, 'i>(parent: Node<'a, 'i>, tag: &str) -> Vec<Node<'a, 'i>> {
    let shown = parent.children().filter(|node| is_shown(*node));
    shown.flat_map(|node| if name(node) == tag { vec![node] } else { members(node, tag) }).collect()
}
