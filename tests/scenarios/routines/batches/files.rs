//! A batch's file, as spreadsheets save it and people type it.

use errand_protocol::{BatchRequest, Command, Error, Response};
use errand_tests::cli::Home;
use errand_tests::office;
use serde_json::json;

use crate::harness::App;
use crate::routines::schedules::import;

async fn open(amount: &str) -> (Home, App) {
    let home = Home::new();
    let parameters = json!([
        {"name": "order_number", "default": "A1"},
        {"name": "due", "default": "today", "date_format": "%Y-%m-%d"},
        {"name": "amount", "default": amount},
    ]);
    let url = "http://shop.localhost/?o={order_number}&d={due}&a={amount}";
    import(&home, parameters, json!([{"do": "open", "url": url}])).await;
    let app = App::open(&home);
    (home, app)
}

/// The rows, with `|` between their values. Nothing is run.
async fn read(app: &App, path: &std::path::Path) -> Result<String, Error> {
    let request = BatchRequest::Prepare { name: "Prices".into(), path: path.display().to_string() };
    let Response::Batch(batch) = app.engine.execute(Command::Batch { request }).await? else { panic!() };
    Ok(Vec::from_iter(batch.rows.iter().map(|row| row.values.join("|"))).join(" "))
}

#[tokio::test]
async fn every_spelling_gives_the_same_rows() {
    let (home, app) = open("12.50").await;
    let (path, expected) = (home.folder().join("rows.csv"), "007|2027-02-01|1234.50 B,2|2027-01-31|3");
    for text in [
        "order_number,due,amount\n007,2027-02-01,1234.50\n\"B,2\",2027-01-31,3\n",
        "\u{feff}Amount;Order Number;DUE\r\n1.234,50;007;01.02.2027\r\n\r\n3;B,2;31.01.2027\r\n;;\r\n",
        "Orders to pay\n\nOrderNumber\t Due \tAmount\n007\t2/1/27\t$1,234.50\nB,2\t1/31/27\t$3\n",
        "order-number;due;amount\n007;1 Feb 2027;1 234,50\norder-number;due;amount\nB,2;31/01/2027 00:00;3",
    ] {
        std::fs::write(&path, text).unwrap();
        assert_eq!(read(&app, &path).await.unwrap(), expected, "{text}");
    }

    // The cells show 02/01/27 and 03/01/27, which only the workbook can tell from January's.
    let row = |order, day, amount| {
        let date = format!("<td sdval={day} sdnum='1033;0;MM/DD/YY'>x");
        format!("<tr><td sdnum='1033;0;@'>{order}{date}<td sdval={amount} sdnum='1033;0;#,##0'>x")
    };
    let (page, header) = (home.folder().join("rows.html"), "<tr><td>Order number<td>Due<td>Amount");
    std::fs::write(&page, format!("<table>{header}{}{}</table>", row("007", 46419, 1234), row("B", 46447, 3))).unwrap();
    let sheet = page.with_extension("xls");
    std::fs::rename(page, &sheet).unwrap();
    let workbook = office::convert(&[sheet], "xlsx").await.remove(0);
    assert_eq!(read(&app, &workbook).await.unwrap(), "007|2027-02-01|1234 B|2027-03-01|3");
    app.quit().await;
}

#[tokio::test]
async fn a_whole_number_stays_whole_and_its_point_is_not_guessed_at() {
    let (home, app) = open("2").await;
    let path = home.folder().join("rows.csv");
    std::fs::write(&path, "order_number;due;amount\nA;2027-01-31;12.0\nB;2027-01-31;1.5").unwrap();
    assert_eq!(read(&app, &path).await.unwrap(), "A|2027-01-31|12 B|2027-01-31|1.5");
    std::fs::write(&path, "order_number;due;amount\nA;today;2\nB;today;1.500").unwrap();
    let refusal = read(&app, &path).await.unwrap_err().cause;
    assert_eq!(refusal, "Row 3 has \"1.500\" for amount, which may have decimals or thousands.");
    app.quit().await;
}

#[tokio::test]
async fn a_file_that_does_not_fit_is_refused_with_its_fault_named() {
    let (home, app) = open("12.50").await;
    let (path, rows) = (home.folder().join("rows.csv"), |rows: &str| format!("order_number;due;amount\n{rows}"));
    for (text, cause) in [
        (
            "Order number,Colour,Size\nA,red,9".into(),
            "Unknown columns: \"Colour\", \"Size\". Missing columns: due, amount.",
        ),
        ("order_number,due,amount,Due\nA,today,1,today".into(), "Doubled column: due."),
        (rows("A;today;1;oops\nB;today;1\nC;today;1"), "Unknown column: column D, which has no heading."),
        (rows("A;today;1\n\nB;2027-02-30;1"), "Row 4: "),
        (rows("A;today;1\nB;;1"), "Row 3 has no due."),
        (rows("A;01/01/2027;1\nB;01/02/2027;1"), "Row 3 has \"01/02/2027\" for due, which may start with the day or"),
        (rows("A;13/01/2027;1\nB;01/13/2027;1"), "The column due is written in two ways"),
        (rows("A;today;1,234"), "Row 2 has \"1,234\" for amount, which may have decimals or thousands."),
        (rows("4.00638E+12;today;1"), "Row 2 has \"4.00638E+12\" for order_number, a long number"),
        (rows("#N/A;today;1"), "Row 2 has \"#N/A\" for order_number, which is a formula's error."),
        (rows(&"A;today;1\n".repeat(5_001)), "The file has more than 5000 rows."),
        (rows(""), "The file has no rows below its header."),
        (String::new(), "The file is empty."),
    ] {
        std::fs::write(&path, &text).unwrap();
        let refusal = read(&app, &path).await.unwrap_err().cause;
        assert!(refusal.starts_with(cause), "{text:.80}: {refusal}");
    }
    assert!(home.store().batches("Prices").unwrap().is_empty());

    let steps = json!([{"do": "open", "url": "http://shop.localhost/?{scan}"}]);
    import(&home, json!([{"name": "scan", "default": "", "file": true}]), steps).await;
    std::fs::write(&path, "Scan\nrows.csv\nlost.pdf").unwrap();
    assert_eq!(
        read(&app, &path).await.unwrap_err().cause,
        "Row 3 has \"lost.pdf\" for scan, and there is no such file."
    );
    std::fs::write(&path, "Scan\nrows.csv").unwrap();
    assert_eq!(read(&app, &path).await.unwrap(), path.display().to_string());
    app.quit().await;
}
