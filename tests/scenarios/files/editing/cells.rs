//! `set_cells`, on a workbook that LibreOffice wrote and reads back.

use errand_tests::office::convert;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::{Parts, assert_has, differing, patch, stored, unzip, written, xml, zipped};
use crate::harness::Bench;

const ORDERS: &str = "xl/worksheets/sheet1.xml";
const TOTALS: &str = "xl/worksheets/sheet2.xml";

/// With what Excel would add: a shared formula, a calculation chain and macros.
async fn workbook() -> Parts {
    static WRITTEN: OnceCell<Vec<u8>> = OnceCell::const_new();
    let mut parts =
        unzip(WRITTEN.get_or_init(|| written("spreadsheet", include_str!("sources/orders.xml"), "xlsx")).await);
    patch(&mut parts, ORDERS, r"<f[^>]*>B2\*2</f>", r#"<f t="shared" ref="C2:C4" si="0">B2*2</f>"#);
    patch(&mut parts, ORDERS, r"<f[^>]*>B3\*2</f>", r#"<f t="shared" si="0"/>"#);
    patch(&mut parts, ORDERS, r"<f[^>]*>B4\*2</f>", r#"<f t="shared" si="0"/>"#);
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/calcChain";
    let link = format!(r#"<Relationship Id="chain" Type="{kind}" Target="calcChain.xml"/>$0"#);
    patch(&mut parts, "xl/_rels/workbook.xml.rels", "</Relationships>", &link);
    patch(
        &mut parts,
        "[Content_Types].xml",
        "</Types>",
        r#"<Override PartName="/xl/calcChain.xml" ContentType="text/xml"/>$0"#,
    );
    parts.insert("xl/calcChain.xml".into(), r#"<calcChain><c r="C2" i="1"/></calcChain>"#.into());
    parts.insert("xl/vbaProject.bin".into(), (0..=255).collect());
    parts
}

fn values(path: &str, cells: &[(&str, Value)]) -> Value {
    json!({"path": path, "cells": Vec::from_iter(cells.iter().map(|(cell, value)| json!({"cell": cell, "value": value})))})
}

fn formula(cell: &str, formula: &str) -> Value {
    json!({"path": "book.xlsx", "cells": [{"cell": cell, "formula": formula}]})
}

/// Each file as LibreOffice reads it.
async fn shown(bench: &Bench, files: &[&str]) -> Vec<String> {
    let paths = Vec::from_iter(files.iter().map(|name| bench.folder.join(name)));
    let flat = convert(&paths, "fods").await;
    flat.iter().map(|path| rows_of(&std::fs::read_to_string(path).unwrap())).collect()
}

/// A line for each row, with each cell's type and value.
fn rows_of(flat: &str) -> String {
    let cell = r#"(?s)<table:table-cell[^>]*? office:value-type="(\w+)"(?: office:(?:date-|boolean-)?value="([^"]*)")?[^>]*>\s*<text:p>(.*?)</text:p>"#;
    let cell = regex::Regex::new(cell).unwrap();
    let row = |row: &str| {
        let cells = cell.captures_iter(row).map(|found| match found.get(2) {
            Some(value) => format!("{}:{}", &found[1], value.as_str()),
            None => format!("“{}”", &found[3]),
        });
        Vec::from_iter(cells).join(" ")
    };
    Vec::from_iter(flat.split("</table:table-row>").map(row).filter(|row| !row.is_empty())).join("\n")
}

#[tokio::test]
async fn cells_take_their_types_and_formulas_follow() {
    let (bench, before) = (Bench::open().await, workbook().await);
    bench.put("book.xlsx", zipped(&before));
    let cells = [
        ("b2", json!("10.5")),
        ("$C$2", json!(0.25)),
        ("A3", json!(null)),
        ("A1", json!("Thé & <co>")),
        ("D9", json!("2026-03-01")),
        ("A9", json!("00123")),
        ("B9", json!(12_345_678_901_234_567_u64)),
        ("C9", json!(true)),
        ("E9", json!("2026-03-01T14:30:00")),
        ("B5", json!("見積 _x0041_ شكرا")),
        ("A5", json!("=1+1")),
        ("AA4", json!(-7)),
    ];
    let said = bench.done("set_cells", values("book.xlsx", &cells)).await;
    assert_has(&said, &["Set 12 cells on “Orders”", "4 formulas will have no result", "kept as text"]);
    let mut onward = formula("'größe 合計'!E1", r#"=concat(Orders!A2, "; (", 1)"#);
    onward["output"] = json!("more.xlsx");
    bench.done("set_cells", onward).await;

    let after = unzip(&stored(&bench, "book.xlsx"));
    let rewritten = ["[Content_Types].xml", "xl/_rels/workbook.xml.rels", "xl/calcChain.xml", "xl/styles.xml"];
    assert_eq!(
        differing(&before, &after),
        [&rewritten[..], &["xl/tables/table1.xml", "xl/workbook.xml", ORDERS, TOTALS]].concat()
    );
    assert!(
        ["xl/charts/", "xl/media/"].iter().all(|kept| after.keys().any(|name| name.starts_with(kept))),
        "{:?}",
        after.keys()
    );
    assert!(!after.values().any(|part| String::from_utf8_lossy(part).contains("calcChain")));
    assert_has(xml(&after, "xl/tables/table1.xml"), &[r#"name="Thé &amp; &lt;co&gt;""#]);
    assert_has(xml(&after, "xl/workbook.xml"), &[r#"fullCalcOnLoad="1""#]);
    let style = |parts| xml(parts, ORDERS).split(r#"<c r="B2" "#).nth(1).unwrap().split(' ').next().unwrap();
    assert_eq!(style(&after), style(&before));
    assert_has(
        xml(&after, ORDERS),
        &[r#"<dimension ref="A1:AA9""#, "<f>B3*2</f><v>10</v>", "<f>B4*2</f><v>12</v>", r#"t="b"><v>1</v>"#],
    );
    let places = regex::Regex::new(r#"<c r="(\w+)""#).unwrap();
    let order = Vec::from_iter(places.captures_iter(xml(&after, ORDERS)).map(|found| found[1].to_owned())).join(" ");
    assert_has(&order, &["C4 AA4 A5 B5 A6 B6 A9 B9 C9 D9 E9"]);
    // Only the length of A4 does not depend on B2.
    assert_eq!(xml(&after, TOTALS).matches("<v>").count(), 1, "{}", xml(&after, TOTALS));

    let mut on_a_mac = before.clone();
    patch(&mut on_a_mac, "xl/workbook.xml", "<workbookPr [^>]*>", r#"<workbookPr date1904="1"/>"#);
    patch(&mut on_a_mac, ORDERS, "(?s)<sheetData>.*</sheetData>", "<sheetData/>");
    bench.put("mac.xlsx", zipped(&on_a_mac));
    bench.done("set_cells", values("mac.xlsx", &[("E2", json!("2026-03-01")), ("F2", json!("1899-01-01"))])).await;

    let shown = shown(&bench, &["more.xlsx", "mac.xlsx"]).await;
    let expected = "“Thé &amp; &lt;co&gt;” “Price” “Double”\n“Thé” float:10.5 float:0.25\nfloat:5 float:10\n\
        “شاي” float:6 float:12 float:-7\n“=1+1” “見積 _x0041_ شكرا”\n“Merged”\n\
        “00123” “12345678901234567” float:1 date:2026-03-01 date:2026-03-01T14:30:00\n\
        float:22.5 float:21.5 float:105 float:3 “Thé; (1”\nfloat:31.5\nfloat:15\n";
    assert_has(&shown[0], &[expected]);
    assert_has(&shown[1], &["date:2026-03-01 “1899-01-01”"]);
    bench.close().await;
}

#[tokio::test]
async fn a_cell_that_nothing_depends_on_changes_only_its_sheet() {
    let (bench, before) = (Bench::open().await, workbook().await);
    bench.put("book.xlsx", zipped(&before));
    let said = bench.done("set_cells", values("book.xlsx", &[("A2", json!("Maté"))])).await;
    assert!(!said.contains("formula"), "{said}");
    let after = unzip(&stored(&bench, "book.xlsx"));
    assert_eq!(differing(&before, &after), [ORDERS]);
    let around = |parts| regex::Regex::new(r#"<c r="A2".*?</c>"#).unwrap().replace(xml(parts, ORDERS), "");
    assert_eq!(around(&after), around(&before));

    bench.done("set_cells", values("book.xlsx", &[("B4", json!(1))])).await;
    let shared = [r#"si="0"/><v>10</v></c>"#, r#"si="0"/></c>"#];
    assert_has(xml(&unzip(&stored(&bench, "book.xlsx")), ORDERS), &shared);
    bench.close().await;
}

#[tokio::test]
async fn a_change_that_would_break_the_workbook_is_refused_whole() {
    let (bench, mut parts) = (Bench::open().await, workbook().await);
    patch(&mut parts, TOTALS, r"SUM\([^)]*\)", "SUM(Teas[Price])");
    let bytes = zipped(&parts);
    bench.put("book.xlsx", &bytes);
    bench.put("cut.xlsx", &bytes[..900]);
    let with = |cell, value: &str| values("book.xlsx", &[("A2", json!("fine")), (cell, json!(value))]);
    let mut elsewhere = with("B2", "1");
    elsewhere["sheet"] = json!("Sales");
    for (arguments, cause) in [
        (elsewhere, "The sheets are: “Orders”, “Größe 合計”, “Chart”."),
        (with("B6", "x"), "Set A6 instead"),
        (with("Größe 合計!A3", "1"), "fills A2:A3"),
        (with("A1", "price"), "two columns"),
        (with("A1", ""), "heads a column"),
        (with("B1", "Cost"), "formulas call “Price”"),
        (with("A2", "again"), "given twice"),
        (with("A0", "1"), "not one cell"),
        (with("XFE1", "1"), "not one cell"),
        (with("A1:B2", "1"), "not one cell"),
        (with("D1", &"x".repeat(32_768)), "32767 characters"),
        (formula("D1", "=SUM(B2:B4"), "not finished"),
        (formula("D1", "=IF(B2;1;2)"), "semicolon"),
        (formula("D1", "=B2*/2"), "lacks a value"),
        (formula("D1", "=\"open"), "quote"),
        (formula("D1", "=sort(B2:B4)"), "dynamic array"),
        (formula("D1", "=Sales!A1"), "no sheet “Sales”"),
        (json!({"path": "book.xlsx", "cells": [{"cell": "A2"}]}), "either one `value` or a `formula`"),
        (values("cut.xlsx", &[("A1", json!(1))]), "damaged"),
    ] {
        assert_has(&bench.refused("set_cells", arguments).await, &[cause]);
    }
    assert_eq!(stored(&bench, "book.xlsx"), bytes);
    bench.close().await;
}
