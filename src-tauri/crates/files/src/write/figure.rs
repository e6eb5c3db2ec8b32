//! A `chart` block, and the chart that it makes of a table.

use super::chart::{COLOURS, Chart, Kind, Series};
use super::locale::Locale;
use super::refused;
use super::table::{Table, Values, Verdict};
use super::text::{ems, shorten};
use crate::Error;

const MOST_POINTS: usize = 2000;

/// A chart, with the table and columns that it shows.
pub(super) struct Figure {
    pub(super) chart: Chart,
    pub(super) table: usize,
    pub(super) x: usize,
    pub(super) y: Vec<usize>,
    /// For its values, in a spreadsheet's notation.
    pub(super) format: String,
}

impl Figure {
    /// A title can stand for the name of a lone series.
    pub(super) fn has_legend(&self) -> bool {
        self.y.len() > 1 || self.chart.title.is_empty()
    }

    /// A series' values by row, as a spreadsheet holds them: 5% is 0.05.
    pub(super) fn points(&self, series: &Series) -> impl Iterator<Item = (usize, f64)> {
        let scale = if self.format.contains('%') { 100.0 } else { 1.0 };
        series.values.iter().enumerate().filter_map(move |(at, value)| Some((at, (*value)? / scale)))
    }

    /// The ticks of a wide range need no decimals.
    pub(super) fn axis_format(&self) -> String {
        let values = self.chart.series.iter().flat_map(|series| &series.values).flatten();
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), v| (low.min(*v), high.max(*v)));
        if high - low < 10.0 { self.format.clone() } else { self.format.replace("0.00", "0").replace("0.0", "0") }
    }

    /// On a page, for that width. Bars that lie down need room for each label.
    pub(super) fn height(&self, width: f64) -> f64 {
        let bars = self.chart.categories.len() as f64 * (0.4 + 0.6 * self.chart.series.len() as f64);
        let share = if self.chart.kind == Kind::HorizontalBar { (0.14 + bars * 0.04).clamp(0.34, 0.9) } else { 0.5 };
        (width * share).round()
    }
}

#[derive(Default)]
pub(super) struct Wanted {
    pub(super) title: String,
    /// Past the last table, it means the last.
    pub(super) table: usize,
    kind: Kind,
    x: Option<String>,
    y: Option<String>,
}

impl Wanted {
    /// Also returns what follows the settings.
    pub(super) fn parse(info: &str, body: &str, next_table: usize, warnings: &mut Vec<String>) -> (Self, String) {
        let mut wanted = Self { table: next_table, ..Self::default() };
        let (mut kind, mut data) = (info.trim_start_matches("chart").to_owned(), String::new());
        for line in body.lines().map(str::trim) {
            let (key, value) = line.split_once(':').unwrap_or((line, ""));
            let value = value.trim().trim_matches(['"', '\'', '[', ']']).to_owned();
            match key.trim().to_lowercase().as_str() {
                "type" | "kind" => kind = value.to_lowercase(),
                "title" => wanted.title = value,
                "x" => wanted.x = Some(value),
                "y" | "series" | "columns" => wanted.y = Some(value),
                "data" | "source" | "file" if value.contains('.') && !value.contains('(') => {
                    data += &format!("![](<{value}>)\n")
                }
                "data" | "source" | "file" => {
                    data += &format!("{}\n", line.split_once(':').unwrap_or_default().1.trim())
                }
                named @ ("bar" | "line") => (kind, wanted.title) = (named.to_owned(), value),
                _ => data += &format!("{line}\n"),
            }
        }
        wanted.kind = match kind.trim_matches([' ', ':', '-']) {
            kind if kind.contains("line") => Kind::Line,
            kind if kind.contains("horizontal") || matches!(kind, "hbar" | "barh") => Kind::HorizontalBar,
            "" | "bar" | "bars" | "bar chart" | "column" => Kind::Bar,
            other => {
                warnings.push(format!("There is no {other:.30} chart, so it is drawn as plain bars."));
                Kind::Bar
            }
        };
        (wanted, data)
    }

    pub(super) fn draw(self, tables: &mut [Table], warnings: &mut Vec<String>) -> Result<Figure, Error> {
        let index = self.table.min(tables.len().saturating_sub(1));
        let Some(table) = tables.get_mut(index) else {
            return refused("A chart has no table. Put a Markdown table or ![](file.csv) in its block, or after it.");
        };
        let records = table.records();
        if records > MOST_POINTS {
            return refused(format!("A chart may have {MOST_POINTS} rows, not {records}. Chart a summary of them."));
        }
        let x = self.x.as_deref().map_or(Ok(0), |name| find(table, name))?;
        let named: Option<Vec<usize>> = match self.y.as_deref() {
            Some(names) if find(table, names).is_ok() => Some(vec![find(table, names)?]),
            Some(names) => Some(names.split(',').map(|name| find(table, name)).collect::<Result<_, _>>()?),
            None => None,
        };
        let mut y = named.clone().unwrap_or_else(|| (0..table.columns.len()).filter(|at| *at != x).collect());
        for &at in &y {
            settle(table, at, warnings);
        }
        let numbers = |at: usize| -> Option<&Values> {
            if let Verdict::Numbers(values) = &table.columns[at].verdict { Some(values) } else { None }
        };
        let name = |at: usize| table.header[at].plain().replace('\n', " ");
        if let Some(at) = named.iter().flatten().find(|at| numbers(**at).is_none()) {
            return refused(format!("The column \"{:.60}\" cannot be charted: give it plain numbers.", name(*at)));
        }
        y.retain(|at| numbers(*at).is_some());
        let Some(first) = y.first().and_then(|at| numbers(*at)) else {
            return refused("A chart's table needs labels in its first column, and plain numbers in another.");
        };
        let same_unit = |at: &usize| numbers(*at).is_some_and(|values| values.unit == first.unit);
        let shown: Vec<_> =
            y.iter().copied().filter(|at| named.is_some() || same_unit(at)).take(COLOURS.len()).collect();
        if shown.len() < y.len() {
            let names: Vec<_> = shown.iter().map(|at| shorten(&name(*at), 20.0)).collect();
            warnings.push(format!("A chart shows only {}. Choose its columns with a `y:` line.", names.join(", ")));
        }
        let series = shown.iter().filter_map(|&at| {
            let values = numbers(at)?;
            let scale = if values.unit.1.contains('%') { 100.0 } else { 1.0 };
            let values = values.cells[..records].iter().map(|cell| cell.map(|(value, _)| value * scale));
            Some(Series { name: name(at), values: values.collect() })
        });
        let categories: Vec<_> = table.rows[..records].iter().map(|row| row[x].plain().replace('\n', " ")).collect();
        // Long labels read better beside bars than slanted below them.
        let widest = categories.iter().map(|label| ems(label)).fold(0.0, f64::max);
        let crowded = (widest + 0.4) * records as f64 > 46.0 && widest > 6.0 && records * shown.len() <= 36;
        let in_time = matches!(table.columns[x].verdict, Verdict::Dates(_));
        let kind = if self.kind == Kind::Bar && crowded && !in_time { Kind::HorizontalBar } else { self.kind };
        let (unit, format) = match &first.formats[..] {
            [format] if shown.iter().all(same_unit) => (first.unit.clone(), format.clone()),
            _ => (Default::default(), "General".to_owned()),
        };
        let chart = Chart { kind, title: self.title, categories, series: series.collect(), unit };
        Ok(Figure { chart, table: index, x, y: shown, format })
    }
}

/// A chart cannot leave numbers as text, so those that can be read in two ways are read in the English one.
fn settle(table: &mut Table, at: usize, warnings: &mut Vec<String>) {
    let Verdict::Unsure(reason) = &table.columns[at].verdict else { return };
    let settled = table.column(at, &Locale { decimal_mark: Some('.'), ..Locale::default() });
    if matches!(settled.verdict, Verdict::Numbers(_)) {
        warnings.push(format!("A chart takes the point for the decimal mark, though {reason}."));
        table.columns[at].verdict = settled.verdict;
    }
}

fn find(table: &Table, name: &str) -> Result<usize, Error> {
    let name = name.trim_matches([' ', '"', '\'']);
    let names: Vec<_> = table.header.iter().map(|cell| cell.plain()).collect();
    names.iter().position(|header| header.to_lowercase() == name.to_lowercase()).ok_or_else(|| {
        Error::Refused(format!("A chart's table has no column \"{name:.60}\". It has: {:.300}.", names.join(", ")))
    })
}
