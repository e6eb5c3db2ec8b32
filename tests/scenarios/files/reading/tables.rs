//! CSV files and workbooks, however they were saved.

use errand_files::read;
use errand_tests::office::convert;
use expect_test::expect;

use super::{office_file, relationships, saved, says, text_of};

const CLEAN: &str = "Name,Code,Amount\nCrème brûlée,007,\"1,50\"\nCafé à Genève,012,\"12,00\"\n";

fn cells(path: &str, bytes: &[u8]) -> Vec<Vec<String>> {
    let sheet = read::sheets(path, bytes).unwrap().remove(0);
    let rows = sheet.rows.iter().map(|row| row.into_iter().map(str::to_owned).collect());
    [sheet.header.clone()].into_iter().chain(rows).collect()
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let expected = [["Name", "Code", "Amount"], ["Crème brûlée", "007", "1,50"], ["Café à Genève", "012", "12,00"]];
    let with = |separator| expected.map(|row| row.join(separator) + "\n").concat();
    let page = format!("<html><meta charset=utf-8><table><tr><td>{}", with("<td>").replace('\n', "<tr><td>"));
    let saved: [(&str, Vec<u8>); 14] = [
        ("clean.csv", CLEAN.into()),
        ("semicolons.CSV", with(";").into()),
        ("tabs.csv", with("\t").into()),
        ("tabs.xls", with("\t").into()),
        ("page.xls", page.into()),
        ("declared.csv", format!("sep=:\r\n{}", with(":")).into()),
        ("marked.csv", format!("\u{feff}{CLEAN}").into()),
        ("utf-16.tsv", format!("\u{feff}{}", with("\t")).encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("windows-1252.csv", CLEAN.replace('\n', "\r\n").chars().map(|c| c as u8).collect()),
        ("old-mac.csv", CLEAN.replace('\n', "\r").into()),
        ("titled.csv", format!("Sales, by shop;;\nExported;today\n\n{}", with(";")).into()),
        ("gaps.csv", CLEAN.replace('\n', ",,\n\n,,\n").into()),
        ("padded.csv", CLEAN.replace("007", "007\0\0").into()),
        ("spaced.csv", CLEAN.replace(",C", ", C").replace(",\"", ", \"").into()),
    ];
    for (name, bytes) in &saved {
        assert_eq!(cells(name, bytes), expected, "{name}");
        says(&read::text(name, bytes).unwrap(), &["| Name | Code | Amount |", "| Café à Genève | 012 | 12,00 |"]);
    }
    let titled = &read::sheets("titled.csv", &saved[10].1).unwrap()[0];
    assert_eq!(titled.preamble, ["Sales, by shop", "Exported today"]);
    assert_eq!(titled.numeric, [false, false, true]);
    for ending in ["\n", "\r\n", "\r"] {
        let sheet = &read::sheets("a.csv", "sep=;\n\nTitle\n\na;b\n1;2\n\n\n3;4\n".replace('\n', ending).as_bytes())
            .unwrap()[0];
        assert_eq!([sheet.rows.number(0), sheet.rows.number(1)], [5, 8], "{ending:?}");
    }
}

#[test]
fn ragged_rows_and_single_columns_lose_nothing() {
    assert_eq!(cells("a.csv", b"a,b\n1\n2,3\n4,5,6"), [["a", "b", ""], ["1", "", ""], ["2", "3", ""], ["4", "5", "6"]]);
    assert_eq!(cells("a.csv", b"Price\n1,5\n-2,25\n"), [["Price"], ["1,5"], ["-2,25"]]);
    assert_eq!(cells("a.tsv", b"a\tb\n\"wide\t5\n"), [["a", "b"], ["\"wide", "5"]]);
    assert_eq!(read::text("a.csv", b"a,b\n\"x\r\ny\",p|q").unwrap(), "| a | b |\n|---|---|\n| x<br>y | p\\|q |");
    says(&read::text("a.csv", b"a,b\n1,\"open\n2,3\n").unwrap_err().to_string(), &["Row 2", "never closed"]);
}

#[tokio::test]
async fn a_workbook_shows_its_cells_as_the_person_sees_them() {
    let number = |places, digits| {
        format!(
            "<number:number number:decimal-places='{places}' number:min-decimal-places='{places}' number:min-integer-digits='{digits}'/>"
        )
    };
    let styles = format!(
        "<office:automatic-styles><number:number-style style:name='code'>{}</number:number-style>\
         <number:percentage-style style:name='share'>{}<number:text>%</number:text></number:percentage-style>\
         <number:date-style style:name='day'><number:day number:style='long'/><number:text>.</number:text>\
         <number:month number:style='long'/><number:text>.</number:text><number:year number:style='long'/>\
         </number:date-style>{}</office:automatic-styles>",
        number(0, 5),
        number(1, 1),
        ["code", "share", "day"]
            .map(|name| format!(
                "<style:style style:name='{name}s' style:family='table-cell' style:data-style-name='{name}'/>"
            ))
            .concat()
    );
    let text =
        |text| format!("<table:table-cell office:value-type='string'><text:p>{text}</text:p></table:table-cell>");
    let body = format!(
        "<table:table table:name='Année'><table:table-row>{}</table:table-row>\
         <table:table-row><table:table-cell/></table:table-row><table:table-row>{}</table:table-row><table:table-row>{}\
         <table:table-cell table:style-name='codes' office:value-type='float' office:value='42'/>\
         <table:table-cell table:style-name='shares' office:value-type='percentage' office:value='0.125'/>\
         <table:table-cell table:style-name='days' office:value-type='date' office:date-value='2024-02-01'/>\
         <table:table-cell table:formula='of:=0.1+0.2'/></table:table-row></table:table><table:table table:name='Spare'/>",
        text("Report"),
        ["City", "Code", "Share", "Day", "Sum"].map(text).concat(),
        text("東京 &amp; co"),
    );
    let folder = tempfile::tempdir().unwrap();
    let xlsx = saved(folder.path(), "spreadsheet", &styles, &body, "xlsx").await;
    expect![[r#"
        ## Sheet: Année

        A1: Report

        | Row 3 | A: City | B: Code | C: Share | D: Day | E: Sum |
        |---|---|---|---|---|---|
        | 4 | 東京 & co | 00042 | 12.5% | 01.02.2024 | 0.3 |

        ## Sheet: Spare

        (empty)"#]]
    .assert_eq(&text_of(&xlsx));
    assert_eq!(text_of(&convert(&[&xlsx], "ods").await[0]), text_of(&xlsx));
    says(&text_of(&convert(&[&xlsx], "xls").await[0]), &["| 4 | 東京 & co | 42 | 0.125 | 2024-02-01 | 0.3 |"]);
}

fn workbook(rows: &str) -> Vec<u8> {
    office_file(&[
        (
            "xl/workbook.xml",
            r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="Data" r:id="s"/></sheets></workbook>"#,
        ),
        (
            "xl/_rels/workbook.xml.rels",
            &relationships(&[("s", "worksheet", "worksheets/sheet1.xml"), ("f", "styles", "styles.xml")]),
        ),
        (
            "xl/styles.xml",
            r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="4"/><xf numFmtId="14"/></cellXfs></styleSheet>"#,
        ),
        ("xl/worksheets/sheet1.xml", &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ])
}

#[test]
fn a_number_that_its_format_cannot_show_is_given_plainly() {
    let values = [(1, "1.005"), (1, "1E20"), (2, "45323"), (2, "-4")];
    let row = values.map(|(style, value)| format!(r#"<c s="{style}"><v>{value}</v></c>"#)).concat();
    let shown = cells("a.xlsx", &workbook(&format!("<row>{row}</row>")));
    assert_eq!(shown, [["1.01", "100000000000000000000", "2024-02-01", "-4"]]);
}

#[test]
fn a_far_cell_takes_no_grid_and_a_formula_without_a_result_shows_itself() {
    let file = workbook(
        r#"<row r="1"><c r="A1"><v>1</v></c><c r="B1"><f>A1*2</f><v>2</v></c></row>
        <row r="2"><c r="A2"><f>SUM(A1:B1)</f></c><c r="B2"><f>A2</f><v></v></c></row>
        <row r="1048576"><c r="XFD1048576"><v>9</v></c></row>"#,
    );
    expect![[r#"
        ## Sheet: Data

        | Row 1 | A: 1 | B: 2 | XFD: |
        |---|---|---|---|
        | 2 | =SUM(A1:B1) | =A2 |  |
        | 1048576 |  |  | 9 |"#]]
    .assert_eq(&read::text("wrongly-named.csv", &file).unwrap());
    assert_eq!(
        read::first_rows("a.xlsx", &workbook(&"<row><c><v>1</v></c></row>".repeat(50)), 10).unwrap()[0].rows.len(),
        9
    );
}
