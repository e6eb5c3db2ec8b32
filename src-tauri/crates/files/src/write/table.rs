//! A table: what each column holds, and how wide it needs to be.

use super::locale::Locale;
use super::text::{BOLD, Text, ems, words};
use super::{dates, numbers};

/// Cells that say only that there is no value.
pub(super) const BLANKS: [&str; 9] = ["", "-", "–", "—", "n/a", "N/A", "NA", "?", "TBD"];
/// Under a header that ends in one of these words, digits are a name and not a quantity.
const LABELS: &str = "phone telephone tel telefon téléphone teléfono mobile fax zip postcode postal plz id sku ean upc isbn \
                      iban version";
const TOTALS: [&str; 9] = ["total", "totals", "grand total", "sum", "summe", "gesamt", "合计", "合計", "المجموع"];
/// In ems, on both sides of a cell together.
pub(super) const PADDING: f64 = 1.2;
/// Widths are judged from this many rows, spread over the table.
const SAMPLE: usize = 2000;

pub(super) struct Table {
    pub(super) name: Option<String>,
    pub(super) header: Vec<Text>,
    /// Each is as long as the header.
    pub(super) rows: Vec<Vec<Text>>,
    pub(super) columns: Vec<Column>,
    pub(super) right_to_left: bool,
    /// It came from a file, so the model may never have seen its cells.
    pub(super) included: bool,
}

pub(super) struct Column {
    pub(super) verdict: Verdict,
    pub(super) side: Side,
    /// In ems: its longest unbreakable piece, the least in which it reads well, and its longest line.
    narrowest: f64,
    comfortable: f64,
    pub(super) widest: f64,
}

pub(super) enum Verdict {
    Text,
    /// Numbers or dates that can be read in two ways, with the reason and the remedy.
    Unsure(String),
    Numbers(Values),
    Dates(Values),
}

pub(super) struct Values {
    /// For each row, its value and which of the formats it has.
    pub(super) cells: Vec<Option<(f64, usize)>>,
    /// In a spreadsheet's notation.
    pub(super) formats: Vec<String>,
    /// What stands before and after every value.
    pub(super) unit: (String, String),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Left,
    Centre,
    Right,
}

impl Table {
    /// The first row is the header.
    pub(super) fn new(name: Option<String>, mut rows: Vec<Vec<Text>>, locale: &Locale) -> Self {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0).max(1);
        rows.iter_mut().for_each(|row| row.resize(width, Text::default()));
        let mut rows = rows.into_iter();
        let header = rows.next().unwrap_or_else(|| vec![Text::default(); width]);
        let rows = rows.filter(|row| !row.iter().all(Text::is_blank)).collect();
        let right_to_left = header.iter().filter(|cell| cell.is_right_to_left()).count() * 2 > width;
        let mut table = Self { name, header, rows, columns: Vec::new(), right_to_left, included: false };
        table.columns = (0..width).map(|at| table.column(at, locale)).collect();
        table
    }

    pub(super) fn column(&self, at: usize, locale: &Locale) -> Column {
        let plain: Vec<_> = self.rows.iter().map(|row| row[at].plain()).collect();
        let cells: Vec<&str> = plain.iter().map(|cell| cell.trim()).collect();
        let filled = cells.iter().filter(|cell| !BLANKS.contains(cell) && !cell.starts_with('=')).count();
        let header = self.header[at].plain();
        let (verdict, is_figures) = match dates::read(&cells, filled, locale.day_first) {
            Verdict::Text if !is_label(&header) => {
                let verdict = numbers::read(&cells, filled, locale.decimal_mark);
                let is_figures = !matches!(verdict, Verdict::Text);
                (verdict, is_figures)
            }
            verdict => (verdict, false),
        };
        let longest = |pieces: &mut dyn Iterator<Item = &str>| pieces.map(ems).fold(1.0, f64::max) * BOLD;
        let sample = || cells.iter().step_by(cells.len() / SAMPLE + 1).chain(cells.last());
        let widest = longest(&mut sample().flat_map(|cell| cell.lines()));
        let word =
            if matches!(verdict, Verdict::Text) { longest(&mut sample().flat_map(|cell| words(cell))) } else { widest };
        let narrowest = word.max(longest(&mut words(&header))).min(14.0) + PADDING;
        Column {
            side: if is_figures || self.right_to_left { Side::Right } else { Side::Left },
            verdict,
            narrowest,
            comfortable: (widest + PADDING).min(10.0).max(narrowest),
            widest: widest.max(longest(&mut header.lines())).min(60.0) + PADDING,
        }
    }

    pub(super) fn has_header(&self) -> bool {
        !self.header.iter().all(Text::is_blank) || self.rows.is_empty()
    }

    /// How many rows come before a closing row of totals, which is neither sorted nor charted with them.
    pub(super) fn records(&self) -> usize {
        let is_total = |row: &Vec<Text>| {
            let label = row.iter().find(|cell| !cell.is_blank()).map(|cell| cell.plain().to_lowercase());
            label.is_some_and(|label| TOTALS.contains(&label.trim_end_matches(':')))
        };
        let is_bold = |row: &Vec<Text>| row[0].is_bold() && row.iter().all(|cell| cell.is_blank() || cell.is_bold());
        let closed =
            matches!(&self.rows[..], [first, .., last] if is_total(last) || (is_bold(last) && !first[0].is_bold()));
        self.rows.len() - usize::from(closed)
    }

    /// In ems, with no column so narrow that its text is hard to read.
    pub(super) fn comfortable_width(&self) -> f64 {
        self.columns.iter().map(|column| column.comfortable).sum()
    }

    /// For a line of that many points.
    pub(super) fn is_wide(&self, room: f64) -> bool {
        self.comfortable_width() * 8.0 > room
    }

    /// The size of type, in half points from `smallest` to `largest`, that suits a line of `room` points.
    pub(super) fn type_size(&self, room: f64, smallest: f64, largest: f64) -> f64 {
        ((room / self.comfortable_width() * 2.0).floor() / 2.0).clamp(smallest, largest)
    }

    /// The width of each column, in points, for type of that size. Short columns are spared from wrapping first.
    pub(super) fn widths(&self, room: f64, size: f64) -> Vec<f64> {
        let capped = |cap: f64| self.columns.iter().map(move |column| column.widest.min(cap).max(column.narrowest));
        let cap = (0..=62).rev().map(f64::from).find(|cap| capped(*cap).sum::<f64>() * size <= room).unwrap_or(0.0);
        let total: f64 = capped(cap).sum();
        capped(cap).map(|width| width / total * room).collect()
    }
}

fn is_label(header: &str) -> bool {
    let header = header.to_lowercase();
    let mut words = header.split(|c: char| !c.is_alphabetic());
    let last = words.rfind(|word| !["", "number", "no", "code"].contains(word));
    last.is_some_and(|word| LABELS.split(' ').any(|label| label == word))
}
