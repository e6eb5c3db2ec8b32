//! XLSX: what becomes a number, a date or a formula, and what stays text.

use errand_files::read::sheets;
use errand_tests::office::convert;
use regex::Regex;
use serde_json::json;

use super::{REPORT, bench_with_photo, create, has, part};
use crate::harness::Bench;

/// Two cells of a column, and how LibreOffice reads the first.
const COLUMNS: [(&str, &str, &str); 24] = [
    ("1,234.56", "7", "float 1234.56"),
    ("1.234,56", "7", "float 1234.56"),
    ("1.234", "7,5", "float 1234"),
    ("1 234,5", "n/a", "float 1234.5"),
    ("-41.20", "3", "float -41.2"),
    ("12.5%", "-3%", "percentage 0.125"),
    ("$1,200", "$950", "float 1200"),
    ("(1,200.50)", "3.00", "float -1200.5"),
    ("19,90 €", "5 €", "float 19.9"),
    ("2027-01-31", "", "date 2027-01-31"),
    ("01/02/2027", "31/01/2027", "date 2027-02-01"),
    ("01/02/2027", "01/31/2027", "date 2027-01-02"),
    ("01.02.2027 14:30", "", "date 2027-02-01T14:30:00"),
    ("Feb 1, 2027", "3rd March 2027", "date 2027-02-01"),
    ("01/02/2027", "03/04/2027", "string"),
    ("1,234", "5,678", "string"),
    ("1,5", "2.5", "string"),
    ("12345", "00123", "string"),
    ("+4915112345", "", "string"),
    ("1234567890123456789", "", "string"),
    ("192.168.100.200", "", "string"),
    ("=1+1", "=A1", "string"),
    ("@SUM(A1)", "", "string"),
    ("-2+3", "", "string"),
];

#[tokio::test]
async fn each_column_is_typed_by_what_it_holds_and_only_named_cells_are_formulas() {
    let bench = Bench::open().await;
    let row = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let table = row((1..=COLUMNS.len()).map(|n| format!("C{n}")).collect())
        + &row(COLUMNS.iter().map(|column| column.0.to_owned()).collect())
        + &row(COLUMNS.iter().map(|column| column.1.to_owned()).collect());
    let (kinds, said) = create(&bench, "kinds.xlsx", &table).await;
    has(
        &said,
        &["\"C15\" stays text: 01/02/2027 may start", "\"C16\" stays text: 1,234 may", "both 2.5 and 1,5", "V2"],
    );
    let content = "## Bill\n| Item | Cost | Due |\n|-|-|-|\n| =2+2 | 1.250 | 01/02/2027 |\n| Tea | 3.000 | |\n| Total | =SUM(B2:B3) | |";
    bench
        .done(
            "create_document",
            json!({"path": "sum.xlsx", "content": content, "formulas": ["Bill!B4"], "locale": "de-DE"}),
        )
        .await;

    let read = convert(&[kinds, bench.folder.join("sum.xlsx")], "fods").await;
    let [kinds, sum] = [0, 1].map(|at| std::fs::read_to_string(&read[at]).unwrap());
    let cell = Regex::new(r#"<table:table-cell [^>]*office:value-type="(\w+)"(?: office:currency="\w*")?(?: office:(?:date-)?value="([^"]+)")?[^>]*>"#).unwrap();
    let repeats = Regex::new(r#"columns-repeated="(\d+)""#).unwrap();
    let cells = cell.captures_iter(&kinds).flat_map(|found| {
        let read =
            format!("{} {}", found[1].replace("currency", "float"), found.get(2).map_or("", |value| value.as_str()));
        vec![read.trim().to_owned(); repeats.captures(&found[0]).map_or(1, |times| times[1].parse().unwrap())]
    });
    assert_eq!(Vec::from_iter(cells.skip(COLUMNS.len()).take(COLUMNS.len())), COLUMNS.map(|column| column.2));
    assert_eq!((kinds.matches("table:formula").count(), sum.matches("table:formula").count()), (0, 1));
    has(&sum, &["<text:p>4,250</text:p>", "<text:p>=2+2</text:p>", "date-value=\"2027-02-01\""]);
    bench.close().await;
}

#[tokio::test]
async fn tables_get_named_sheets_and_charts_and_the_prose_is_kept() {
    let bench = bench_with_photo().await;
    let content = format!("{REPORT}\n## Q1/Q2: [draft]\n| A |\n|-|\n| 1 |\n\n| B |\n|-|\n| 2 |");
    let (xlsx, _) = create(&bench, "a.xlsx", &content).await;
    let read = sheets("a.xlsx", &std::fs::read(&xlsx).unwrap()).unwrap();
    let names = Vec::from_iter(read.iter().map(|sheet| sheet.name.as_str()));
    assert_eq!(names, ["Spending by month", "Share delivered on time", "Q1 Q2 draft", "Q1 Q2 draft 2", "Notes"]);
    assert_eq!(read[0].rows.get(1).unwrap(), ["February", "€9,850.25", "-€1,300.00"]);
    assert_eq!(read[1].rows.get(2).unwrap(), ["W3", "89%", ""]);
    has(&read[4].rows.iter().flatten().collect::<String>(), &["Prices are held", "(https://example.com/prices"]);
    has(&part(&xlsx, "xl/worksheets/sheet1.xml"), &["state=\"frozen\"", "<autoFilter ref=\"A1:C4\""]);
    has(&part(&xlsx, "xl/charts/chart1.xml"), &["<c:barChart>", "'Spending by month'!$C$2:$C$4"]);
    bench.close().await;
}

#[tokio::test]
async fn a_hundred_thousand_included_rows_fit_a_workbook_and_never_become_formulas() {
    let bench = Bench::open().await;
    bench.put("big.csv", (1..100_000).fold("Amount\n".to_owned(), |csv, n| csv + &format!("{n}\n")) + "'=1+1\n");
    let said =
        bench.done("create_document", json!({"path": "big.xlsx", "content": "![](big.csv)", "formulas": ["A"]})).await;
    has(&said, &["100000 rows"]);
    let sheet = part(&bench.folder.join("big.xlsx"), "xl/worksheets/sheet1.xml");
    assert!(sheet.contains("<v>99999</v>") && sheet.contains("r=\"A100001\"") && !sheet.contains("<f>"));
    bench.close().await;
}

#[tokio::test]
async fn a_row_under_an_included_table_adds_it_up_as_the_column_is_written() {
    let bench = Bench::open().await;
    let total = async |amounts: &[&str], row: &str| {
        bench
            .put("in.csv", amounts.iter().fold("Item;Amount\n".to_owned(), |csv, cell| csv + &format!("Tea;{cell}\n")));
        bench.call("create_document", json!({"path": "out.html", "content": format!("![](in.csv)\n{row}")})).await
    };
    let sums: [(&[&str], &str); 7] = [
        (&["0.1", "0.2", "n/a", "7"], "7.3"),
        (&["1.249,99 €", "999.000,5 €"], "1.000.250,49 €"),
        (&["$1,200", "$950"], "$2,150"),
        (&["(1,200.50)", "3.00"], "-1,197.50"),
        (&["12.5%", "30%"], "42.5%"),
        (&["-0.3", "0.1", "0.2"], "0.0"),
        (&[], "0"),
    ];
    for (amounts, sum) in sums {
        total(amounts, "| **Total** | **=sum** |").await;
        has(&std::fs::read_to_string(bench.folder.join("out.html")).unwrap(), &[&format!(">{sum}<")]);
    }
    total(&["3"], "|x| is the size of x.").await;
    has(&std::fs::read_to_string(bench.folder.join("out.html")).unwrap(), &["|x| is the size of x."]);
    for (amounts, row, cause) in [
        (["$3", "4 €", "$5"], "| Total | =SUM |", "several units"),
        (["3", "about 4", "5"], "| Total | =SUM |", "“about 4” is no amount"),
        (["1.234", "2.500", "5"], "| Total | =SUM |", "decimals or thousands"),
        (["3", "4", "5"], "| Total | =SUM(B2:B3) |", "write =SUM alone"),
        (["3", "4", "5"], "| Total | | =SUM |", "a cell for each of: Item | Amount"),
    ] {
        has(&total(&amounts, row).await.output.text, &[cause]);
    }
    bench.close().await;
}

#[tokio::test]
async fn the_agent_is_shown_the_charts_and_formulas_that_it_made() {
    let bench = Bench::open().await;
    let content =
        "```chart\ntype: bar\ntitle: Prices\n```\n\n| Tea | Price | Twice |\n|---|---|---|\n| Green | 3 | =B2*2 |";
    let made = json!({"path": "a.xlsx", "content": content, "formulas": ["C"]});
    has(&bench.done("create_document", made).await, &["with 1 row and 1 chart"]);
    has(&bench.done("read_file", json!({"path": "a.xlsx"})).await, &["=B2", "A bar chart of 1 series: Prices"]);
    bench.close().await;
}
