//! A whole errand: a paginated table is scraped, then presented in four formats.

use std::path::PathBuf;

use errand_tests::model::Reply;
use errand_tests::office::{convert, pdf_pages};
use errand_tests::site::Site;
use serde_json::json;

use super::has;
use crate::harness::{navigate, stage};

const ORDERS: usize = 75;

fn orders_page(page: usize) -> String {
    let row = |n: usize| {
        let customer = ["Zoë Brontë", "山田商店", "=1+1"][n % 3];
        format!("<tr><td>{n:05}<td>{customer}<td>{}/01/2027<td>1.{n:03},50 €", n % 28 + 1)
    };
    let rows: String = (page * 25 - 24..=page * 25).map(row).collect();
    let next = if page * 25 < ORDERS { format!("<a href=\"orders-{}\">Next</a>", page + 1) } else { String::new() };
    format!("<meta charset=utf-8><table><tr><th>Order<th>Customer<th>Placed<th>Amount{rows}</table>{next}")
}

#[tokio::test]
async fn a_scraped_table_is_presented_in_four_formats_without_passing_through_the_model() {
    let site = Site::start().await;
    let urls = [1, 2, 3].map(|page| site.page(&format!("orders-{page}"), &orders_page(page)));
    let mut replies = vec![navigate(&urls[0]), Reply::call("browser_extract", json!({"filename": "orders"}))];
    for path in ["sheet.xlsx", "print.pdf", "letter.docx", "deck.pptx"] {
        let content = "# January\n\n## Orders\n\n![](outputs/orders.csv)";
        let create = Reply::call("create_document", json!({"path": path, "content": content}));
        replies.push(create.and_call("present_file", json!({"path": path})));
    }
    let (home, _model) = stage(replies.into_iter().chain([Reply::text("Here they are.")])).await;
    let run = home.run(&["run", "--json", &format!("Collect the orders at {}", urls[0])]).await.expect_code(0);
    let files: Vec<PathBuf> = serde_json::from_value(run.last_event()["files"].take()).unwrap();
    let [sheet, print, letter, deck] = &files[..] else { panic!("{}", run.stdout) };

    let converted = convert(&[sheet, letter, deck], "pdf").await;
    for pdf in converted.iter().chain([print]) {
        let pages = pdf_pages(pdf).await;
        let with_rows: Vec<_> = pages.iter().filter(|page| page.contains('€')).collect();
        assert!(with_rows.len() > 1 && with_rows.iter().all(|page| page.contains("Customer")), "{pdf:?}: {pages:#?}");
        let text = pages.concat();
        has(&text, &["Zoë Brontë", "山田商店"]);
        assert!((1..=ORDERS).all(|n| text.contains(&format!("{n:05}"))), "{pdf:?}: {text}");
        assert_eq!((text.matches("=1+1").count(), text.matches("'=").count()), (ORDERS / 3, 0), "{pdf:?}");
    }
    // Only real numbers and dates are shown in another way than they were written.
    has(&pdf_pages(&converted[0]).await[0], &["1,001.50 €", "02/01/2027"]);
}
