//! The shop's routes, who may reach them, and the pages that only show something.

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{Method, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use minijinja::context;
use minijinja::value::Serde;

use crate::stock::DELIVERIES;
use crate::visit::Visit;
use crate::{Order, Site, Status, deeds};

const LARGEST_FORM: usize = 16 * 1024;

pub(crate) fn router(site: Arc<Site>) -> Router {
    Router::new()
        .route("/account", get(account))
        .route("/orders", get(orders))
        .route("/orders/{number}", get(order))
        .route("/orders/{number}/invoice", get(deeds::download))
        .route("/orders/{number}/pay", post(deeds::pay))
        .route("/orders/{number}/cancel", post(deeds::cancel))
        .route_layer(from_fn_with_state(site.clone(), require_sign_in))
        .route("/", get(home))
        .route("/sign-in", get(sign_in).post(deeds::sign_in))
        .route("/sign-out", post(deeds::sign_out))
        .route("/products", get(products))
        .route("/products/{slug}", get(product).post(deeds::place_order))
        .route("/placed/{number}", get(placed))
        .route("/newsletter", post(deeds::subscribe))
        .fallback(async |visit: Visit| visit.not_found())
        .layer(DefaultBodyLimit::max(LARGEST_FORM))
        .layer(from_fn_with_state(site.clone(), require_own_host))
        .with_state(site)
}

/// Another name that resolves to loopback would let a page from the web read the shop as its own.
async fn require_own_host(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    if request.headers().get(header::HOST).is_none_or(|host| *host != site.address.to_string()) {
        let refusal = format!("The practice shop answers only at http://{}.", site.address);
        return (StatusCode::MISDIRECTED_REQUEST, refusal).into_response();
    }
    let policy = (header::CONTENT_SECURITY_POLICY, "default-src 'self' 'unsafe-inline' data:");
    ([policy, (header::CACHE_CONTROL, "no-store")], next.run(request).await).into_response()
}

async fn require_sign_in(visit: Visit, request: Request, next: Next) -> Response {
    if visit.is_signed_in {
        return next.run(request).await;
    }
    let wanted = if request.method() == Method::GET { request.uri().path() } else { "/orders" };
    Redirect::to(&format!("/sign-in?next={wanted}")).into_response()
}

async fn home(visit: Visit) -> Response {
    let products = visit.site.ledger.lock().products.clone();
    visit.page("home.html", context! { products => Serde(products) })
}

async fn sign_in(visit: Visit) -> Response {
    if visit.is_signed_in {
        return Redirect::to("/account").into_response();
    }
    visit.page("sign-in.html", context! { next => visit.parameter("next") })
}

async fn account(visit: Visit) -> Response {
    let values = {
        let ledger = visit.site.ledger.lock();
        let unpaid = ledger.orders.iter().filter(|order| order.status == Status::Unpaid).count();
        context! { balance => Serde(ledger.balance()), placed => ledger.orders.len(), unpaid }
    };
    visit.page("account.html", values)
}

async fn orders(visit: Visit) -> Response {
    let status = visit.parameter("status");
    let is_wanted = |order: &Order| {
        (status.is_empty() || order.status.name().eq_ignore_ascii_case(status))
            && visit.seeks(&format!("{} {} {}", order.number, order.date, order.item))
    };
    let mut orders = visit.site.ledger.lock().orders.clone();
    orders.retain(is_wanted);
    visit.page("orders.html", context! { orders => Serde(orders), statuses => Serde(Status::ALL) })
}

async fn order(visit: Visit, Path(number): Path<String>) -> Response {
    show_order(&visit, "order.html", &number)
}

/// Guests can order too, so this page needs no sign-in.
async fn placed(visit: Visit, Path(number): Path<String>) -> Response {
    show_order(&visit, "placed.html", &number)
}

fn show_order(visit: &Visit, template: &str, number: &str) -> Response {
    let Some(order) = visit.site.ledger.lock().order(number) else { return visit.not_found() };
    visit.page(template, context! { order => Serde(order) })
}

async fn products(visit: Visit) -> Response {
    let mut products = visit.site.ledger.lock().products.clone();
    products.retain(|product| visit.seeks(product.name));
    visit.page("products.html", context! { products => Serde(products) })
}

async fn product(visit: Visit, Path(slug): Path<String>) -> Response {
    let Some(product) = visit.site.ledger.lock().product(&slug) else { return visit.not_found() };
    visit.page(
        "product.html",
        context! { product => Serde(product), deliveries => Serde(DELIVERIES), wish => context! {} },
    )
}
