//! Errands on the practice shop as a model does them, looks and slips included.

use errand_shop::{Deed, Money, Order, Shop};
use errand_tests::model::{Reply, Request};
use jiff::{ToSpan, ZonedDateTime};
use serde_json::json;

use crate::harness::{click, navigate};

pub(super) struct Errand {
    pub(super) task: String,
    pub(super) replies: Vec<Reply>,
}

/// The ref of the first `control` from the line with `row` on, in the newest result that has both.
pub(super) fn ref_in_row(request: &Request, row: &str, control: &str) -> String {
    let in_result = |result: &String| {
        let line = result.lines().skip_while(|line| !line.contains(row)).find(|line| line.contains(control))?;
        Some(line.split_once('[')?.1.split_once(']')?.0.to_owned())
    };
    let found = request.texts("tool").iter().rev().find_map(in_result);
    found.unwrap_or_else(|| panic!("no {control} in {row}:\n{}", request.last_result()))
}

pub(super) fn click_in_row(row: &str, control: &'static str) -> Reply {
    let row = row.to_owned();
    Reply::with(move |request| Reply::call("browser_click", json!({"target": ref_in_row(request, &row, control)})))
}

pub(super) fn type_into(field: &'static str, text: &str, submit: bool) -> Reply {
    let text = text.to_owned();
    Reply::with(move |request| {
        Reply::call("browser_type", json!({"target": request.ref_of(field), "text": text, "submit": submit}))
    })
}

pub(super) fn login() -> Reply {
    Reply::call("browser_login", json!({}))
}

fn look() -> Reply {
    Reply::call("browser_snapshot", json!({}))
}

pub(super) fn signed_in_at(shop: &Shop, link: &'static str) -> Vec<Reply> {
    vec![navigate(&shop.origin()), click(link), login()]
}

pub(super) fn orders_of(shop: &Shop, months_ago: i32) -> Vec<Order> {
    let month = ZonedDateTime::now().date().first_of_month() - months_ago.months();
    shop.orders().into_iter().filter(|order| order.date.first_of_month() == month).collect()
}

pub(super) fn downloads_of(orders: &[Order]) -> Vec<Deed> {
    orders.iter().map(|order| Deed::Downloaded { order: order.number.clone() }).collect()
}

pub(super) fn total_of(orders: &[Order]) -> Money {
    Money(orders.iter().map(|order| order.total.0).sum())
}

pub(super) fn invoices(shop: &Shop) -> Errand {
    let orders = orders_of(shop, 1);
    let mut replies = signed_in_at(shop, "link \"Orders");
    replies.extend([Reply::call("browser_click", json!({"target": "#no-such-thing"})), look()]);
    replies.extend(orders.iter().map(|order| click_in_row(&order.number, "\"Download")));
    let rows: String = orders.iter().map(|order| format!("| {} | {} |\n", order.number, order.total)).collect();
    let content = format!("| Order | Total |\n|---|---|\n{rows}| Total | {} |", total_of(&orders));
    replies.extend([
        Reply::call("create_document", json!({"path": "totals.xlsx", "content": content})),
        Reply::call("present_file", json!({"path": "outputs/totals.xlsx"})),
        Reply::text(&format!("The three invoices are downloaded. The newest is for {}.", orders[0].total)),
    ]);
    let task = format!("Download every invoice of last month from {} and put the totals in a sheet", shop.origin());
    Errand { task, replies }
}

pub(super) fn ordering(shop: &Shop) -> Errand {
    let fill = Reply::with(|request| {
        let field = |name, value| json!({"target": request.ref_of(name), "value": value});
        let fields = [field("\"Quantity", "2"), field("\"Delivery", "Express"), field("\"Note", "Ring twice")];
        Reply::call("browser_fill_form", json!({"fields": fields}))
    });
    let mut replies = signed_in_at(shop, "link \"Sign in");
    replies.extend([click("link \"Products"), type_into("\"Search products", "desk lamp", true)]);
    replies.extend([click("link \"Desk lamp"), fill, click("\"Place order"), Reply::text("It is ordered.")]);
    let task = format!("At {}, order 2 of the desk lamp by express, with the note \"Ring twice\"", shop.origin());
    Errand { task, replies }
}

pub(super) fn paying(shop: &Shop) -> Errand {
    let mut replies = signed_in_at(shop, "link \"Orders");
    replies.extend([click_in_row("PS-1016", "button \"Pay"), Reply::text("It is paid.")]);
    Errand { task: format!("Pay order PS-1016 at {}", shop.origin()), replies }
}

pub(super) fn balance(shop: &Shop) -> Errand {
    let mut replies = signed_in_at(shop, "link \"Account");
    replies.push(Reply::text(&format!("Your balance is {}.", shop.balance())));
    Errand { task: format!("What is my balance at {}?", shop.origin()), replies }
}
