//! Tables, with their merged cells and their table style.

use super::paint::{Paint, fill_in};
use super::pixels;
use super::scene::Scene;
use super::text::{TextStyle, USUAL_INSETS};
use crate::xml::{Element, Node};

/// A part of a table style that covers a cell, and whether the cell lies at its left, top, right and bottom edge.
type Region<'a> = (Node<'a>, [bool; 4]);

impl<'a> Scene<'a> {
    pub(super) fn table(&self, table: Node<'a>) -> String {
        let width = |column: Node| pixels(column.number("w").unwrap_or_default());
        let widths: Vec<_> = table.at("tblGrid").all("gridCol").map(width).collect();
        let direction = if table.at("tblPr").flag("rtl") == Some(true) { "rtl" } else { "ltr" };
        let mut html = format!(
            r#"<table dir="{direction}" style="border-collapse:collapse;table-layout:fixed;width:{:.2}px">"#,
            widths.iter().sum::<f64>()
        );
        html.extend(widths.iter().map(|width| format!(r#"<col style="width:{width}px">"#)));
        let (style, rows) = (self.table_style(table), table.all("tr").count());
        for (y, row) in table.all("tr").enumerate() {
            html += &format!(r#"<tr style="height:{}px">"#, pixels(row.number("h").unwrap_or_default()));
            for (x, cell) in row.all("tc").enumerate() {
                if cell.flag("hMerge") != Some(true) && cell.flag("vMerge") != Some(true) {
                    html += &self.cell(cell, &regions(style, table.at("tblPr"), (x, y), (widths.len(), rows)));
                }
            }
            html += "</tr>";
        }
        html + "</table>"
    }

    fn table_style(&self, table: Node<'a>) -> Option<Node<'a>> {
        let id = table.at("tblPr/tableStyleId")?.text();
        let lists = [self.parts.related(self.presentation, "tableStyles"), self.parts.usual_table_styles()];
        lists.iter().flat_map(|list| list.all("tblStyle")).find(|style| style.attribute("styleId") == id)
    }

    fn cell(&self, cell: Node<'a>, regions: &[Region<'a>]) -> String {
        let own = cell.at("tcPr");
        let styled = |path: &'static str| regions.iter().filter_map(move |(region, _)| region.at(path));
        let fill = own.into_iter().chain(styled("tcStyle/fill")).find_map(fill_in);
        let [left, top, right, bottom] = std::array::from_fn(|side| {
            pixels(own.number(["marL", "marT", "marR", "marB"][side]).unwrap_or(USUAL_INSETS[side]))
        });
        let anchor = match own.get("anchor") {
            Some("ctr") => "middle",
            Some("b") => "bottom",
            _ => "top",
        };
        let mut css = format!("padding:{top}px {right}px {bottom}px {left}px;vertical-align:{anchor}");
        css.extend(fill.and_then(|fill| self.flat(fill.into())).map(|colour| format!(";background:{colour}")));
        let sides = [
            ("left", "lnL", "insideV"),
            ("top", "lnT", "insideH"),
            ("right", "lnR", "insideV"),
            ("bottom", "lnB", "insideH"),
        ];
        for (index, (side, line, inside)) in sides.into_iter().enumerate() {
            let of_style = regions.iter().filter_map(|(region, at_edge)| {
                let border = region.at("tcStyle/tcBdr").at(if at_edge[index] { side } else { inside })?;
                border.at("ln").map(Paint::from).or_else(|| self.themed(border.at("lnRef")?))
            });
            let lines: Vec<_> = own.at(line).map(Paint::from).into_iter().chain(of_style).collect();
            css.extend(self.pen(&lines).map(|(colour, width)| format!(";border-{side}:{width}px solid {colour}")));
        }
        let style = TextStyle {
            lists: Vec::from_iter(cell.at("txBody/lstStyle")),
            fallback: self.master.at("txStyles/otherStyle").or(self.presentation.at("defaultTextStyle")),
            colour: styled("tcTxStyle").find_map(|text| self.colour(text, None)),
            bold: styled("tcTxStyle").find_map(|text| text.attribute("b")) == Some("on"),
            ..TextStyle::default()
        };
        let text = cell.at("txBody").map(|body| self.paragraphs(body, &style)).unwrap_or_default();
        let [columns, rows] = ["gridSpan", "rowSpan"].map(|span| cell.number(span).unwrap_or(1.0).max(1.0) as u16);
        format!(r#"<td colspan="{columns}" rowspan="{rows}" style="{css}">{text}</td>"#)
    }
}

/// The strongest comes first.
fn regions<'a>(
    style: Option<Node<'a>>,
    options: Option<Node>,
    at: (usize, usize),
    size: (usize, usize),
) -> Vec<Region<'a>> {
    let ((x, y), on) = (at, |option| options.flag(option) == Some(true));
    let edges @ [left, top, right, bottom] = [x == 0, y == 0, x + 1 == size.0, y + 1 == size.1];
    let (row, column) = ([left, true, right, true], [true, top, true, bottom]);
    let is_odd = |index: usize, heading| (index + usize::from(on(heading))).is_multiple_of(2);
    let covering = [
        (top && on("firstRow"), "firstRow", row),
        (bottom && on("lastRow"), "lastRow", row),
        (left && on("firstCol"), "firstCol", column),
        (right && on("lastCol"), "lastCol", column),
        (on("bandRow"), if is_odd(y, "firstRow") { "band1H" } else { "band2H" }, row),
        (on("bandCol"), if is_odd(x, "firstCol") { "band1V" } else { "band2V" }, column),
        (true, "wholeTbl", edges),
    ];
    covering
        .into_iter()
        .filter(|(covers, ..)| *covers)
        .filter_map(|(_, name, edges)| Some((style.at(name)?, edges)))
        .collect()
}
