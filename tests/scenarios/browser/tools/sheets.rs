//! Cell ranges of two real spreadsheet libraries, checked against the data that each holds.

use serde_json::{Value, json};

use super::visit::{Visit, says};

/// In the pages, each cell holds its own name, and `held()` gives the library's data. Returns the answer to a write
/// of a line break, and what that cell then holds.
async fn read_and_write(page: &str) -> (String, Value) {
    let mut visit = Visit::start().await;
    visit.load(page).await;
    for (range, cells) in [
        ("A2:C3", "A2:C3\n2: [\"A2\",\"B2\",\"C2\"]\n3: [\"A3\",\"\",\"C3\"]"),
        ("B3", "B3:B3\n3: [\"\"]"),
        ("A1", "A1:A1\n1: [\"A1\"]"),
        ("F70:C60", "C60:D60, where the sheet ends\n60: [\"C60\",\"D60\"]"),
    ] {
        assert_eq!(visit.ok("read_cells", json!({"range": range})).await, cells);
    }

    let mut expected = visit.value("held()").await;
    let block = json!({"start": "B2", "rows": [["Smør, 1 kg", "5\" nail"], ["7", ""]]});
    says(&visit.ok("write_cells", block).await, &["Wrote 2 rows at B2"]);
    says(&visit.ok("write_cells", json!({"start": "D45", "rows": [["far"]]})).await, &["Wrote 1 row at D45"]);
    let broken = visit.ok("write_cells", json!({"start": "A5", "rows": [["two\nlines", "beside"]]})).await;

    says(&visit.refused("write_cells", json!({"start": "A61", "rows": [["x"]]})).await, &["no cell A61"]);
    says(&visit.refused("write_cells", json!({"start": "F1", "rows": [["x"]]})).await, &["no cell F1"]);
    says(&visit.refused("write_cells", json!({"start": "A1", "rows": [["=1+1"]]})).await, &["formula"]);
    says(&visit.refused("write_cells", json!({"start": "A1", "rows": [["a", "b"], ["c"]]})).await, &["same number"]);

    let held = visit.value("held()").await;
    let written = [(1, 1, "Smør, 1 kg"), (1, 2, "5\" nail"), (2, 1, "7"), (2, 2, ""), (44, 3, "far"), (4, 1, "beside")];
    for (row, column, text) in written {
        expected[row][column] = text.into();
    }
    expected[4][0] = held[4][0].clone();
    assert_eq!(held, expected);
    (broken, held[4][0].clone())
}

#[tokio::test]
async fn jspreadsheet_is_read_and_written() {
    let (answer, cell) = read_and_write("sheet-jspreadsheet").await;
    says(&answer, &["Wrote 1 row"]);
    assert_eq!(cell, "two\nlines");
}

#[tokio::test]
async fn tabulator_is_read_and_written_though_it_knows_no_quoting() {
    let (answer, cell) = read_and_write("sheet-tabulator").await;
    says(&answer, &["reads back differently"]);
    assert_eq!(cell, "two lines");
}

#[tokio::test]
async fn a_sparse_sheet_a_locked_cell_and_a_plain_table() {
    let mut visit = Visit::start().await;
    visit.load("sheet-tabulator").await;
    visit.value("void sheet.setData(rows.map((row, at) => at % 2 ? {} : row))").await;
    for (range, cell) in [("C59", "[\"C59\"]"), ("B5", "[\"B5\"]")] {
        says(&visit.ok("read_cells", json!({"range": range})).await, &[cell]);
    }

    visit.load("sheet-jspreadsheet").await;
    visit.value("sheet.setReadOnly('B2', true)").await;
    says(&visit.refused("write_cells", json!({"start": "B2", "rows": [["x"]]})).await, &["did not take", "B2"]);
    visit.ok("write_cells", json!({"start": "C1", "rows": [["=6*7", ""]], "formulas": true})).await;
    visit.ok("write_cells", json!({"start": "A1", "rows": [[""]]})).await;
    assert_eq!(visit.value("held()[0]").await, json!(["", "B1", "=6*7", ""]));
    says(&visit.ok("snapshot", json!({})).await, &["B1 | 42"]);

    visit.load("cards").await;
    says(&visit.refused("read_cells", json!({"range": "A1:B2"})).await, &["no spreadsheet", "browser_extract"]);
}
