//! Tables and repeated lists, saved as CSV.

use expect_test::expect;
use serde_json::{Value, json};

use super::visit::{Visit, file_in, omits, says};

/// The answer, and the file that it names.
async fn extract(visit: &mut Visit, arguments: Value) -> (String, String) {
    let answer = visit.ok("extract", arguments).await;
    let csv = std::fs::read_to_string(file_in(&answer)).unwrap();
    (answer, csv.trim_start_matches('\u{feff}').replace(&visit.site.url(""), "/"))
}

fn orders(count: usize) -> String {
    (1..=count).fold("Order,Total\n".to_owned(), |csv, n| format!("{csv}Order {n},{n}.50\n"))
}

#[tokio::test]
async fn every_way_of_showing_more_rows_is_followed() {
    let mut visit = Visit::start().await;
    for (page, arguments, rows) in [
        ("rows?by=links", json!({}), 60),
        ("rows?by=script", json!({}), 60),
        ("rows?by=onward", json!({"next": "#foot button"}), 60),
        ("rows?by=more", json!({}), 60),
        ("rows?by=scroll", json!({}), 60),
        ("rows-tabulator", json!({}), 300),
        ("rows-tabulator?paged", json!({}), 300),
    ] {
        visit.load(page).await;
        let (answer, csv) = extract(&mut visit, arguments).await;
        assert_eq!(csv, orders(rows), "{page}");
        says(&answer, &[&format!("Collected {rows} rows")]);
        omits(&answer, &["may be more"]);
    }
    for (limit, rows) in [(json!({"maxRows": 25}), 25), (json!({"maxPages": 2}), 40)] {
        visit.load("rows?by=links").await;
        let (answer, csv) = extract(&mut visit, limit).await;
        assert_eq!(csv, orders(rows));
        says(&answer, &["may be more", "limit"]);
    }
}

#[tokio::test]
async fn cards_line_up_duplicates_stay_and_formulas_become_text() {
    let mut visit = Visit::start().await;
    visit.load("cards").await;
    let (_, cards) = extract(&mut visit, json!({"target": "a[href='/desk']"})).await;
    expect![[r#"
        title,price,link,badge
        Lamp,41.20,/lamp,
        Desk,99.00,/desk,Sale
        "Rug, ""Oslo""",15.00,/rug,
    "#]]
    .assert_eq(&cards);
    expect![[r#"
        Day,What,Amount
        Monday,Coffee,-3.50
        Monday,Coffee,-3.50
        Tuesday,'=SUM(A1:A9),'@home
        Wednesday,Smørbrød,
    "#]]
    .assert_eq(&extract(&mut visit, json!({"target": "#ledger"})).await.1);

    // The same row at the same place on two pages, and a Next that stays enabled on the last.
    let page = |rows: [&str; 3], next: &str| {
        format!("<table><tr><th>What<tr><td>{}</table><a href={next}>Next</a>", rows.join("<tr><td>"))
    };
    visit.site.page("second", &page(["Tea", "Coffee", "Soup"], "second"));
    visit.show(&page(["Bun", "Coffee", "Cake"], "second")).await;
    assert_eq!(extract(&mut visit, json!({})).await.1, "What\nBun\nCoffee\nCake\nTea\nCoffee\nSoup\n");

    visit.show("<p>Only words.</p>").await;
    says(&visit.refused("extract", json!({})).await, &["no table"]);
}

#[tokio::test]
async fn controls_that_only_sound_like_a_pager_are_left_alone() {
    let mut visit = Visit::start().await;
    let review =
        |n| format!("<li><b>Reader {n}</b> <i>Good</i> <button onclick=\"done('unfolded')\">Show more</button>");
    let reviews: String = (1..=3).map(review).collect();
    visit.show(&format!("<ul>{reviews}</ul><p style='margin-top: 2000px'><a href=chapter>Next chapter</a>")).await;
    let (answer, _) = extract(&mut visit, json!({})).await;
    says(&answer, &["3 rows from 1 page", "\"Next chapter\"", "`next`"]);
    assert_eq!(visit.value("location.pathname").await, "/page");
    assert_eq!(visit.site.reported(), [""; 0]);

    visit.site.page("chapter", "<table><tr><th>Codec<tr><td>ascii<tr><td>utf-8</table>");
    visit.show("<table><tr><th>Format<tr><td>x<tr><td>c</table><a href=chapter>Next</a>").await;
    let (answer, csv) = extract(&mut visit, json!({})).await;
    says(&answer, &["does not continue"]);
    assert_eq!(csv, "Format\nx\nc\n");

    visit.open("docs/library/struct.html").await;
    let (_, csv) = extract(&mut visit, json!({"target": "#format-characters > h3"})).await;
    assert!(csv.starts_with("Format,C Type,") && csv.lines().count() < 30, "{csv}");
    assert_eq!(visit.value("location.pathname").await, "/docs/library/struct.html");
}
