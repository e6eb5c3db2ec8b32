//! The practice shop: its pages, how the engine serves it, and the sample routine.

use std::net::TcpListener;

use errand_protocol::{Answer, Command, Outcome, Response as Answered, RoutinesRequest, Values};
use errand_shop::{Deed, Design, Money, PASSWORD, Shop, USERNAME};
use errand_tests::cli::{Home, eventually};
use errand_tests::model::{Reply, ScriptedModel};
use errand_tests::{office, shop};
use jiff::civil::date;
use reqwest::{Client, Response, StatusCode, header, redirect};
use rustix::process::Signal;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::harness::{App, navigate, outcomes, signal};

const SAMPLE: &str = "Practice shop orders";

/// Speaks plain HTTP to a shop, and follows no redirect.
struct Visitor {
    client: Client,
    origin: String,
    cookie: String,
}

impl Visitor {
    fn of(origin: String) -> Self {
        let client = Client::builder().no_proxy().redirect(redirect::Policy::none()).build().unwrap();
        Self { client, origin, cookie: String::new() }
    }

    async fn signed_in(shop: &Shop) -> Self {
        let visitor = Self::of(shop.origin());
        let response = visitor.post("/sign-in", &format!("username={USERNAME}&password={PASSWORD}")).await;
        let cookie = response.headers()[header::SET_COOKIE].to_str().unwrap().split(';').next().unwrap().to_owned();
        Self { cookie, ..visitor }
    }

    async fn get(&self, path: &str) -> Response {
        self.client.get(format!("{}{path}", self.origin)).header(header::COOKIE, &self.cookie).send().await.unwrap()
    }

    async fn read(&self, path: &str) -> String {
        let response = self.get(path).await;
        let (status, text) = (response.status(), response.text().await.unwrap());
        assert_eq!(status, StatusCode::OK, "{path}: {text}");
        text
    }

    async fn post(&self, path: &str, form: &str) -> Response {
        let request = self.client.post(format!("{}{path}", self.origin)).header(header::COOKIE, &self.cookie);
        let request = request.header(header::CONTENT_TYPE, "application/x-www-form-urlencoded");
        request.body(form.to_owned()).send().await.unwrap()
    }

    async fn listed(&self, path: &str) -> Vec<String> {
        let page = self.read(path).await;
        page.split("<tr id=\"order-PS-").skip(1).map(|row| row[..4].to_owned()).collect()
    }
}

fn location(response: &Response) -> &str {
    response.headers()[header::LOCATION].to_str().unwrap()
}

#[tokio::test]
async fn the_orders_fall_in_the_same_months_whatever_the_day() {
    for today in [date(2027, 1, 1), date(2028, 3, 31), date(2026, 12, 25)] {
        let orders = Shop::start(0, Design::default(), today).await.unwrap().orders();
        let months = orders.chunk_by(|one, other| one.date.first_of_month() == other.date.first_of_month());
        assert_eq!(months.map(<[_]>::len).collect::<Vec<_>>(), [2, 3, 5, 4, 2]);
        assert!(orders[0].date <= today && orders[0].date >= today.first_of_month());
    }
}

#[tokio::test]
async fn the_shop_keeps_out_strangers_and_other_host_names() {
    let shop = shop::start().await;
    let stranger = Visitor::of(shop.origin());
    assert_eq!(location(&stranger.get("/orders").await), "/sign-in?next=/orders");
    assert_eq!(location(&stranger.post("/orders/PS-1016/pay", "").await), "/sign-in?next=/orders");
    let wrong = stranger.post("/sign-in", &format!("username={USERNAME}&password=guess")).await;
    assert!(!wrong.headers().contains_key(header::SET_COOKIE));
    assert!(wrong.text().await.unwrap().contains("That email or password is wrong."));
    let away = format!("username={USERNAME}&password={PASSWORD}&next=//elsewhere.example");
    assert_eq!(location(&stranger.post("/sign-in", &away).await), "/account");
    let renamed = stranger.client.get(shop.origin()).header(header::HOST, "elsewhere.example").send().await.unwrap();
    assert_eq!(renamed.status(), StatusCode::MISDIRECTED_REQUEST);
    assert_eq!(shop.deeds(), []);
}

#[tokio::test]
async fn orders_are_paged_filtered_and_searched() {
    let shop = shop::start().await;
    let visitor = Visitor::signed_in(&shop).await;
    assert_eq!(visitor.listed("/orders").await, ["1016", "1015", "1014", "1013", "1012", "1011"]);
    assert_eq!(visitor.listed("/orders?page=99").await, ["1004", "1003", "1002", "1001"]);
    assert_eq!(visitor.listed("/orders?status=unpaid&page=x").await, ["1016", "1013", "1010"]);
    assert_eq!(visitor.listed("/orders?q=NOTEBOOK+linen&status=delivered").await, ["1008", "1002"]);
    assert!(visitor.read("/orders?status=delivered").await.contains("orders?status=delivered&amp;page=2"));
    let searched = visitor.read("/products?q=<b>").await;
    assert!(searched.contains("No product matches “&lt;b&gt;”") && !searched.contains("<b>"));
}

#[tokio::test]
async fn the_shop_records_what_was_done_and_nothing_that_it_refused() {
    let shop = shop::start().await;
    let visitor = Visitor::signed_in(&shop).await;
    let invoice = visitor.get("/orders/PS-1012/invoice").await;
    assert_eq!(invoice.headers()[header::CONTENT_DISPOSITION], "attachment; filename=\"invoice-PS-1012.pdf\"");
    let text = lopdf::Document::load_mem(&invoice.bytes().await.unwrap()).unwrap().extract_text(&[1]).unwrap();
    assert!(text.contains("Invoice PS-1012") && text.contains("$64.00"), "{text}");

    assert!(visitor.read("/account").await.contains("$131.50"));
    let paid = visitor.post("/orders/PS-1013/pay", "next=/orders?page=1").await;
    assert!(visitor.read(location(&paid)).await.contains("Payment received: $23.50 for order PS-1013."));
    assert!(visitor.read("/account").await.contains("$108.00"));

    assert_eq!(shop.set_price("desk-lamp", Money(5000)), Some(Money(6400)));
    assert!(visitor.read("/products/desk-lamp").await.contains("$50.00"));
    let placed = visitor.post("/products/desk-lamp", "quantity=2&delivery=express&note=Ring").await;
    assert!(visitor.read(location(&placed)).await.contains("PS-1017"));
    let cancelled = visitor.post("/orders/PS-1017/cancel", "next=/orders/PS-1017").await;
    assert!(visitor.read(location(&cancelled)).await.contains("Order PS-1017 is cancelled."));
    let subscribed = visitor.post("/newsletter", "email=desk@shop.example").await;
    assert!(visitor.read(location(&subscribed)).await.contains("You are subscribed."));

    for (path, form, problem) in [
        ("/orders/PS-1013/pay", "", "nothing to pay"),
        ("/orders/PS-1017/cancel", "", "no such order"),
        ("/products/desk-lamp", "quantity=41&delivery=express", "from 1 to 40"),
        ("/products/desk-lamp", "quantity=1&delivery=pigeon", "Choose a kind of delivery"),
        ("/products/wall-clock", "quantity=1&delivery=express", "out of stock"),
        ("/newsletter", &format!("email={}", "a".repeat(201)), "at most 200"),
    ] {
        assert!(visitor.post(path, form).await.text().await.unwrap().contains(problem), "{path} {form}");
    }
    let (item, delivery, note) = ("Desk lamp".into(), "Express".into(), "Ring".into());
    let expected = [
        Deed::Downloaded { order: "PS-1012".into() },
        Deed::Paid { order: "PS-1013".into(), amount: Money(2350) },
        Deed::Ordered { item, quantity: 2, delivery, note, total: Money(10600) },
        Deed::Cancelled { order: "PS-1017".into() },
        Deed::Subscribed { email: "desk@shop.example".into() },
    ];
    assert_eq!(shop.deeds(), expected);
}

#[tokio::test]
async fn every_redesign_changes_every_page_that_an_errand_uses() {
    let shop = shop::start().await;
    let (stranger, visitor) = (Visitor::of(shop.origin()), Visitor::signed_in(&shop).await);
    let pages = async || {
        let mut pages = vec![stranger.read("/sign-in").await];
        for path in ["/", "/orders", "/orders/PS-1016", "/products", "/products/desk-lamp", "/account"] {
            pages.push(visitor.read(path).await);
        }
        pages.iter().map(|page| page.split_once("<body>").unwrap().1.to_owned()).collect::<Vec<_>>()
    };
    let own = pages().await;
    for redesign in shop::REDESIGNS {
        shop.set_design(redesign.design());
        assert!(pages().await.iter().zip(&own).all(|(new, old)| new != old), "{}", redesign.name);
    }
}

/// Listens at the origin as another program would, once the shop has left it.
async fn take(origin: &str) -> TcpListener {
    let bind = || TcpListener::bind(origin.trim_start_matches("http://")).ok();
    eventually("the shop to close", bind).await
}

#[tokio::test]
async fn a_home_has_one_shop_which_keeps_its_port_until_that_is_taken() {
    let home = Home::new();
    let (first, second) = (home.engine(), home.engine());
    let (one, other) = tokio::join!(first.serve_practice_shop(), second.serve_practice_shop());
    let origin = one.unwrap().origin;
    assert_eq!(other.unwrap().origin, origin);
    tokio::join!(first.shutdown(), second.shutdown());
    drop(take(&origin).await);

    let later = home.engine();
    assert_eq!(later.serve_practice_shop().await.unwrap().origin, origin);
    assert!(Visitor::of(origin.clone()).read("/").await.contains("practice shop"));
    later.shutdown().await;

    let (_squatter, last) = (take(&origin).await, home.engine());
    let moved = last.serve_practice_shop().await.unwrap().origin;
    assert_ne!(moved, origin);
    assert!(Visitor::of(moved).read("/").await.contains("practice shop"));
    last.shutdown().await;
}

#[tokio::test]
async fn the_practice_login_needs_no_keyring_and_is_offered_only_at_the_shop_that_errand_serves() {
    let login = || Reply::call("browser_login", json!({}));
    let (home, lookalike) = (Home::new(), shop::start().await);
    let server = home.engine();
    let origin = server.serve_practice_shop().await.unwrap().origin;
    let (own, other) = (format!("{origin}/orders"), format!("{}/orders", lookalike.origin()));
    let script = [navigate(&other), login(), navigate(&own), login(), Reply::text("Signed in.")];
    let model = ScriptedModel::play(script.into_iter().chain([navigate(&own), login(), Reply::text("No.")])).await;
    let home = home.with(model.environment());
    let app = App::open(&home);

    let thread = app.start(&format!("Sign in at {other} and {own}")).await;
    app.answer(&thread, Answer::Approved).await;
    app.done(&thread).await;
    let log = app.log(&thread).await;
    assert_eq!(outcomes(&log), [Outcome::Done, Outcome::Failed, Outcome::Done, Outcome::Done]);
    let log = format!("{log:?}");
    assert!(log.contains("No login is saved") && log.contains("PS-1016") && !log.contains(PASSWORD), "{log}");
    assert_eq!(home.store().logins().unwrap(), []);

    server.shutdown().await;
    let port = take(&origin).await.local_addr().unwrap().port();
    let _impostor = Shop::start(port, Design::default(), date(2027, 1, 1)).await.unwrap();
    let log = app.log(&app.complete(&format!("Sign in at {own}")).await).await;
    assert_eq!(outcomes(&log), [Outcome::Done, Outcome::Failed]);
    app.quit().await;
}

#[tokio::test]
async fn the_sample_presents_every_order_with_no_model_and_no_keyring() {
    let home = Home::new();
    let finished = home.run(&["routine", "sample", "--json"]).await.expect_code(0);
    assert!(!finished.stdout.contains(PASSWORD));
    let files = finished.last_event()["files"].clone();
    let mut files = files.as_array().unwrap().iter().map(|file| file.as_str().unwrap());
    let workbook = files.find(|file| file.ends_with("Orders.xlsx")).unwrap();
    let sheet = office::sheet_as_shown(workbook).await;
    let rows =
        shop::start().await.orders().into_iter().map(|order| {
            format!("{},{},{},{},{}", order.number, order.date, order.item, order.status.name(), order.total)
        });
    let expected: Vec<_> = ["Order,Date,Item,Status,Total".to_owned()].into_iter().chain(rows).collect();
    assert_eq!(sheet.lines().collect::<Vec<_>>(), expected);
}

#[tokio::test]
async fn a_routine_stops_at_a_taken_port_and_the_sample_moves_with_its_edits() {
    let home = Home::new();
    let mut server = home.command(&["routine", "shop"]).spawn().unwrap();
    let mut printed = BufReader::new(server.stdout.take().unwrap()).lines();
    let origin = printed.next_line().await.unwrap().unwrap().split_whitespace().last().unwrap().to_owned();
    let app = App::open(&home);
    let run_sample = async || {
        let Answered::RunSample(thread) = app.execute(Command::RunSample {}).await else { panic!() };
        app.done(&thread).await;
        let read = app.execute(Command::Routines { request: RoutinesRequest::Read }).await;
        let Answered::Routines(view) = read else { panic!() };
        view.routines.into_iter().find(|routine| routine.name == SAMPLE).unwrap().text
    };
    let text = run_sample().await.replace("Orders.xlsx", "Mine.xlsx");
    assert!(text.contains(&origin), "{text}");
    let request = RoutinesRequest::Edit { name: SAMPLE.to_owned(), text };
    app.execute(Command::Routines { request }).await;
    let path = home.folder().join("copy.json").to_str().unwrap().to_owned();
    let export = RoutinesRequest::Export { name: SAMPLE.to_owned(), path: path.clone() };
    for request in [export, RoutinesRequest::Import { path, name: Some("Copy".to_owned()), replace: false }] {
        app.execute(Command::Routines { request }).await;
    }
    signal(&server, Signal::TERM);
    assert!(server.wait().await.unwrap().success());

    let squatter = take(&origin).await;
    let failure = async |name: &str| {
        let run = Command::RunRoutine { name: name.to_owned(), values: Values::new(), dry_run: false };
        let Answered::RunRoutine(thread) = app.execute(run).await else { panic!() };
        app.ending(&thread).await.1.unwrap().cause
    };
    assert!(failure(SAMPLE).await.contains("Another program has taken port"));
    let text = run_sample().await;
    assert!(text.contains("Mine.xlsx") && !text.contains(&origin), "{text}");
    assert!(failure("Copy").await.contains("The practice shop has moved"));
    squatter.set_nonblocking(true).unwrap();
    assert!(squatter.accept().is_err(), "something was sent to the other program");
    app.quit().await;
}
