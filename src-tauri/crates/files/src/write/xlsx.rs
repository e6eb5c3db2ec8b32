//! An Excel workbook: a sheet for each table, and one for all the rest.

use rust_xlsxwriter::{
    Chart, ChartAxisLabelPosition, ChartDataLabel, ChartFont, ChartFormat, ChartLegendPosition, ChartLine,
    ChartSolidFill, ChartType, DocProperties, Format, FormatAlign, FormatBorder, Image, Url, Workbook, Worksheet,
    XlsxError,
};

use super::chart::{COLOURS, Kind};
use super::document::{Block, Document};
use super::figure::Figure;
use super::formulas::{self, Area};
use super::table::{BLANKS, Side, Table, Verdict};
use super::text::{Style, Text, count};
use super::{Made, refused};
use crate::Error;

const LONGEST_NAME: usize = 31;
const LONGEST_CELL: usize = 32_767;
const MOST_LINKS: usize = 65_000;
/// In Excel's unit, the width of a digit, of which an em has about two.
const WIDEST_COLUMN: f64 = 60.0;
const NOTES_WIDTH: f64 = 72.0;
const DIGITS_IN_EM: f64 = 1.9;
/// In pixels.
const CHART_SIZE: (u32, u32) = (640, 360);
const ROW_HEIGHT: u32 = 20;
const NAVY: &str = "#1D3B5C";

impl From<XlsxError> for Error {
    fn from(error: XlsxError) -> Self {
        Self::Refused(format!("The workbook could not be written: {error}"))
    }
}

pub(super) fn write(document: &Document, formulas: &[String], warnings: &mut Vec<String>) -> Result<Made, Error> {
    let mut names = Vec::new();
    document.tables.iter().for_each(|table| names.push(sheet_name(table.name.as_deref().unwrap_or("Table"), &names)));
    let areas =
        formulas.iter().map(|given| Area::parse(given, &names, &document.tables)).collect::<Result<Vec<_>, _>>()?;
    let mut workbook = Workbook::new();
    workbook.set_properties(&DocProperties::new().set_title(document.title.chars().take(255).collect::<String>()));
    let mut contents = Vec::new();
    for (at, (table, name)) in document.tables.iter().zip(&names).enumerate() {
        let figures: Vec<_> = document.figures.iter().filter(|figure| figure.table == at).collect();
        let sheet = add_sheet(&mut workbook, name, document)?;
        let asked = |row, column| !table.included && areas.iter().any(|area| area.holds(at, row, column));
        fill(sheet, table, &figures, &asked, warnings)?;
        if !figures.is_empty() || table.is_wide(document.line_length(false)) {
            sheet.set_landscape();
        }
        let charts = if figures.is_empty() { String::new() } else { format!(" and {}", count(figures.len(), "chart")) };
        for (figure, place) in figures.into_iter().zip(0..) {
            let row = 1 + place * (CHART_SIZE.1 / ROW_HEIGHT + 1);
            sheet.insert_chart_with_offset(row, table.columns.len() as u16, &chart(figure, name), 24, 0)?;
        }
        contents.push(format!("{name} with {}{charts}", count(table.rows.len(), "row")));
    }
    let mut notes = Vec::new();
    gather(&document.blocks, "", &mut notes);
    let is_placed =
        |note: &Note| matches!(note, Note::Heading(text) if names.contains(text) || *text == document.title);
    if !notes.iter().all(is_placed) {
        let name = sheet_name("Notes", &names);
        write_notes(add_sheet(&mut workbook, &name, document)?, document, &notes)?;
        contents.push(format!("{name} with what is outside the tables"));
    }
    let contents = format!("{}: {}", count(contents.len(), "sheet"), contents.join(", "));
    Ok(Made { bytes: workbook.save_to_buffer()?, contents })
}

fn sheet_name(wanted: &str, taken: &[String]) -> String {
    let plain = wanted.split(|c: char| c.is_whitespace() || r"[]:*?/\".contains(c)).filter(|word| !word.is_empty());
    let plain = plain.collect::<Vec<_>>().join(" ");
    let copy = |number: usize| {
        let suffix = if number == 1 { String::new() } else { format!(" {number}") };
        let mut room = LONGEST_NAME - suffix.len();
        let fits = |c: &char| room.checked_sub(c.len_utf16()).map(|left| room = left).is_some();
        let start: String = plain.chars().take_while(fits).collect();
        Some(start.trim_matches(['\'', ' '])).filter(|start| !start.is_empty()).unwrap_or("Table").to_owned() + &suffix
    };
    // Excel keeps the name History for itself.
    let is_free = |name: &String| {
        taken.iter().map(String::as_str).chain(["history"]).all(|other| other.to_lowercase() != name.to_lowercase())
    };
    (1..).map(copy).find(is_free).unwrap_or_default()
}

fn add_sheet<'a>(workbook: &'a mut Workbook, name: &str, document: &Document) -> Result<&'a mut Worksheet, Error> {
    let sheet = workbook.add_worksheet().set_name(name)?;
    // Given no result, LibreOffice works a formula out instead of showing 0.
    sheet.set_formula_result_default("").set_paper_size(if document.locale.letter { 1 } else { 9 });
    Ok(sheet.set_print_fit_to_pages(1, 0).set_footer("&L&A&R&P / &N"))
}

fn fill(
    sheet: &mut Worksheet,
    table: &Table,
    figures: &[&Figure],
    asked: &dyn Fn(usize, usize) -> bool,
    warnings: &mut Vec<String>,
) -> Result<(), Error> {
    let (records, name, mut links, mut unasked) = (table.records(), sheet.name(), 0, None);
    sheet.set_right_to_left(table.right_to_left).set_freeze_panes(1, 0)?.set_repeat_rows(0, 0)?;
    sheet.autofilter(0, 0, records as u32, table.columns.len() as u16 - 1)?;
    let mut header_lines = 1;
    for (at, column) in table.columns.iter().enumerate() {
        let (place, title) = (at as u16, table.header[at].plain());
        // On the right, the indent keeps a heading clear of the filter's button.
        let (side, indent) = match column.side {
            Side::Left => (FormatAlign::Left, 1),
            Side::Centre => (FormatAlign::Center, 0),
            Side::Right => (FormatAlign::Right, 2),
        };
        let base = Format::new().set_indent(indent).set_align(side).set_align(FormatAlign::Top);
        let values = match &column.verdict {
            Verdict::Numbers(values) | Verdict::Dates(values) => Some(values),
            Verdict::Unsure(reason) => {
                warnings.push(format!("In {name}, the column \"{title:.40}\" stays text: {reason}."));
                None
            }
            Verdict::Text => None,
        };
        // The filter's button takes some of the header's room.
        let width = (column.widest * DIGITS_IN_EM + 5.0).clamp(10.0, WIDEST_COLUMN);
        sheet.set_column_width(place, width)?;
        header_lines = header_lines.max(table.header[at].line_starts(width / DIGITS_IN_EM).len());
        let heading = base.clone().set_bold().set_font_color("#FFFFFF").set_background_color(NAVY).set_text_wrap();
        let heading = heading.set_align(FormatAlign::VerticalCenter);
        sheet.write_string_with_format(0, place, &*title, &heading)?;
        let formats: Vec<_> =
            values.iter().flat_map(|values| &values.formats).map(|code| base.clone().set_num_format(code)).collect();
        let (wrapped, quoted) = (base.clone().set_text_wrap(), base.clone().set_quote_prefix());
        let linked = base.clone().set_font_color("#1F5FA8").set_underline(rust_xlsxwriter::FormatUnderline::Single);
        let computed = formats.first().cloned().unwrap_or_else(|| Format::new().set_align(FormatAlign::Top));
        let is_charted = figures.iter().any(|figure| figure.y.contains(&at));
        for (index, cells) in table.rows.iter().enumerate() {
            let (row, cell, text) = (index as u32 + 1, &cells[at], cells[at].plain());
            let value = values.and_then(|values| values.cells[index]);
            let link = cell.0.iter().find_map(|span| span.style.link.as_ref()).filter(|_| links < MOST_LINKS);
            let is_formula = text.starts_with('=') && asked(index + 2, at);
            let format = match value {
                Some((_, format)) => &formats[format],
                None if is_formula => &computed,
                None if link.is_some() => &linked,
                None if column.widest * DIGITS_IN_EM > WIDEST_COLUMN || text.contains('\n') => &wrapped,
                // This keeps it text even after the person edits the cell.
                None if text.starts_with(['=', '+', '-', '@', '0']) => &quoted,
                None => &base,
            };
            let format = match (index >= records, cell.is_bold()) {
                (true, _) => {
                    &format.clone().set_bold().set_background_color("#EAF0F6").set_border_top(FormatBorder::Thin)
                }
                (_, true) => &format.clone().set_bold(),
                _ => format,
            };
            if text.len() > LONGEST_CELL && text.encode_utf16().count() > LONGEST_CELL {
                return refused(format!(
                    "Row {} of {name} has a cell of more than {LONGEST_CELL} characters, Excel's limit.",
                    row + 1
                ));
            } else if is_formula {
                formulas::check(&text)?;
                sheet.write_formula_with_format(row, place, &*text, format)?;
                continue;
            } else if let Some(link) = link {
                links += usize::from(sheet.write_url(row, place, Url::new(link)).is_ok());
            }
            match value {
                Some((value, _)) => sheet.write_number_with_format(row, place, value, format)?,
                // A chart would draw "n/a" as zero.
                None if is_charted && BLANKS.contains(&text.trim()) => sheet.write_blank(row, place, format)?,
                None => sheet.write_string_with_format(row, place, &*text, format)?,
            };
            if text.starts_with('=') && !table.included {
                unasked.get_or_insert_with(|| rust_xlsxwriter::utility::row_col_to_cell(row, place));
            }
        }
    }
    sheet.set_row_height(0, (7.0 + 15.0 * header_lines as f64).min(400.0))?;
    warnings.extend(
        unasked.map(|cell| format!("{name}!{cell} starts with = and is text. Name your own formulas in `formulas`.")),
    );
    Ok(())
}

fn chart(figure: &Figure, sheet: &str) -> Chart {
    let (drawn, last, x) = (&figure.chart, figure.chart.categories.len() as u32, figure.x as u16);
    let mut chart = Chart::new(match drawn.kind {
        Kind::Bar => ChartType::Column,
        Kind::HorizontalBar => ChartType::Bar,
        Kind::Line => ChartType::Line,
    });
    for (&y, colour) in figure.y.iter().zip(COLOURS) {
        let (y, series) = (y as u16, chart.add_series());
        series.set_name((sheet, 0, y)).set_categories((sheet, 1, x, last, x)).set_values((sheet, 1, y, last, y));
        if drawn.kind == Kind::Line {
            series.set_format(ChartLine::new().set_color(colour).set_width(2.25));
        } else {
            series.set_format(ChartSolidFill::new().set_color(colour)).set_gap(60);
        }
        if drawn.shows_values() {
            series.set_data_label(ChartDataLabel::new().show_value());
        }
    }
    if drawn.title.is_empty() {
        chart.title().set_hidden();
    } else {
        // The library would take a title such as `Sale!A1` for a reference.
        let title = drawn.title.replace('!', "！");
        chart.title().set_name(title.as_str()).set_font(ChartFont::new().set_size(13).set_bold().set_color(NAVY));
    }
    if figure.has_legend() {
        chart.legend().set_position(ChartLegendPosition::Bottom);
    } else {
        chart.legend().set_hidden();
    }
    let sideways = drawn.kind == Kind::HorizontalBar;
    let labels = if sideways { chart.y_axis().set_reverse() } else { chart.x_axis() };
    labels.set_label_position(ChartAxisLabelPosition::Low);
    let axis = if sideways { chart.x_axis().set_label_position(ChartAxisLabelPosition::High) } else { chart.y_axis() };
    axis.set_format(ChartFormat::new().set_no_line()).set_num_format(figure.axis_format());
    axis.set_major_gridlines_line(ChartLine::new().set_color("#E4E7EB"));
    chart.set_width(CHART_SIZE.0).set_height(CHART_SIZE.1).set_alt_text(drawn.description());
    chart
}

/// The workbook behind a slide's chart: the categories in column A, and a series in each further one.
pub(super) fn chart_data(figure: &Figure) -> Result<Vec<u8>, Error> {
    let mut workbook = Workbook::new();
    let (sheet, format) = (workbook.add_worksheet(), Format::new().set_num_format(&figure.format));
    sheet.write_column(1, 0, &figure.chart.categories)?;
    for (series, column) in figure.chart.series.iter().zip(1..) {
        sheet.write_string(0, column, &series.name)?;
        for (row, value) in figure.points(series) {
            sheet.write_number_with_format(row as u32 + 1, column, value, &format)?;
        }
    }
    Ok(workbook.save_to_buffer()?)
}

enum Note {
    Heading(String),
    Line(String),
    Picture(usize),
}

/// `lead` is the indent and the mark of a list's item.
fn gather(blocks: &[Block], lead: &str, notes: &mut Vec<Note>) {
    let linked = |text: &Text| -> String {
        let address = |span: &super::text::Span| span.style.link.clone().filter(|link| !link.contains(&span.text));
        text.0
            .iter()
            .map(|span| address(span).map_or(span.text.clone(), |link| format!("{} ({link})", span.text)))
            .collect()
    };
    for (at, block) in blocks.iter().enumerate() {
        let is_data = |block: &Block| matches!(block, Block::Table(_) | Block::Chart(_));
        let mut under = blocks[at + 1..].iter().take_while(|block| is_data(block) || matches!(block, Block::Rule));
        let then = blocks[at + 1..].iter().find(|block| !is_data(block) && !matches!(block, Block::Rule));
        match block {
            // It stands over nothing but a table, whose sheet has its name.
            Block::Heading(_, text)
                if text.plain().chars().count() <= LONGEST_NAME
                    && under.any(is_data)
                    && then.is_none_or(|block| matches!(block, Block::Heading(..))) => {}
            Block::Heading(_, text) => notes.push(Note::Heading(linked(text))),
            Block::Paragraph(text) => notes.push(Note::Line(format!("{lead}{}", linked(text)))),
            Block::Code(code) => notes.extend(code.lines().map(|line| Note::Line(line.to_owned()))),
            Block::Quote(blocks) => gather(blocks, lead, notes),
            Block::List { start, items } => {
                for (item, number) in items.iter().zip(start.unwrap_or(0)..) {
                    let mark = if start.is_some() { format!("{number}.") } else { "•".to_owned() };
                    gather(item, &format!("{}{mark} ", " ".repeat(lead.chars().count() * 3 / 2)), notes);
                }
            }
            Block::Picture(at) => notes.push(Note::Picture(*at)),
            Block::Table(_) | Block::Chart(_) | Block::Rule | Block::Notes(_) => {}
        }
    }
}

fn write_notes(sheet: &mut Worksheet, document: &Document, notes: &[Note]) -> Result<(), Error> {
    sheet.set_screen_gridlines(false).set_column_width(0, NOTES_WIDTH)?;
    let body = Format::new().set_text_wrap().set_align(FormatAlign::Top);
    let heading = Format::new().set_text_wrap().set_bold().set_font_size(13).set_font_color(NAVY);
    let mut row = 0;
    for note in notes {
        match note {
            Note::Heading(text) => {
                row += u32::from(row > 0);
                sheet.write_string_with_format(row, 0, text, &heading)?;
            }
            Note::Line(line) => {
                let turned = Text::new(line, &Style::default()).is_right_to_left();
                let format =
                    if turned { &body.clone().set_reading_direction(2).set_align(FormatAlign::Right) } else { &body };
                sheet.write_string_with_format(row, 0, line, format)?;
            }
            Note::Picture(at) => {
                let picture = &document.pictures[*at];
                let (width, height) = picture.fitted((500.0, 480.0), 1.0);
                let image = Image::new_from_buffer(&picture.bytes)?.set_alt_text(&picture.alt);
                sheet.insert_image_with_offset(row, 0, &image.set_scale_to_size(width, height, false), 0, 8)?;
                row += height as u32 / ROW_HEIGHT + 1;
            }
        }
        row += 1;
    }
    Ok(())
}
