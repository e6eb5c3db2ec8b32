//! The requests that do something: signing in and out, downloading, paying, ordering, cancelling and subscribing.

use axum::Form;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use minijinja::context;
use minijinja::value::Serde;
use serde::Deserialize;

use crate::ledger::Wish;
use crate::stock::DELIVERIES;
use crate::visit::Visit;
use crate::{Deed, PASSWORD, USERNAME, address, invoice};

const COOKIE_RULES: &str = "Path=/; HttpOnly; SameSite=Lax";

/// What the shop's small forms can carry.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Fields {
    username: String,
    password: String,
    email: String,
    /// The page to show afterwards.
    next: String,
}

pub(crate) async fn sign_in(visit: Visit, Form(Fields { username, password, next, .. }): Form<Fields>) -> Response {
    if !username.trim().eq_ignore_ascii_case(USERNAME) || password != PASSWORD {
        let values = context! { next, problem => "That email or password is wrong." };
        return visit.page_with_status(StatusCode::UNPROCESSABLE_ENTITY, "sign-in.html", values);
    }
    let cookie = format!("{}; {COOKIE_RULES}", visit.site.session);
    ([(header::SET_COOKIE, cookie)], Redirect::to(address::local_or(&next, "/account"))).into_response()
}

pub(crate) async fn sign_out(visit: Visit) -> Response {
    let name = visit.site.session.split('=').next().unwrap_or_default();
    ([(header::SET_COOKIE, format!("{name}=; Max-Age=0; {COOKIE_RULES}"))], Redirect::to("/")).into_response()
}

pub(crate) async fn download(visit: Visit, Path(number): Path<String>) -> Response {
    let Some(order) = visit.site.ledger.lock().order(&number) else { return visit.not_found() };
    let Ok(pdf) = invoice::pdf(&order) else {
        return visit.problem(StatusCode::INTERNAL_SERVER_ERROR, "That invoice could not be made.");
    };
    visit.site.ledger.lock().deeds.push(Deed::Downloaded { order: number });
    let disposition = format!("attachment; filename=\"{}\"", order.invoice_name());
    ([(header::CONTENT_TYPE, "application/pdf"), (header::CONTENT_DISPOSITION, &disposition)], pdf).into_response()
}

pub(crate) async fn pay(visit: Visit, Path(number): Path<String>, Form(fields): Form<Fields>) -> Response {
    let outcome = visit.site.ledger.lock().pay(&number);
    confirm(&visit, outcome, address::local_or(&fields.next, "/orders"), &format!("paid={number}"))
}

pub(crate) async fn cancel(visit: Visit, Path(number): Path<String>, Form(fields): Form<Fields>) -> Response {
    let outcome = visit.site.ledger.lock().cancel(&number);
    confirm(&visit, outcome, address::local_or(&fields.next, "/orders"), &format!("cancelled={number}"))
}

pub(crate) async fn subscribe(visit: Visit, Form(fields): Form<Fields>) -> Response {
    let outcome = visit.site.ledger.lock().subscribe(&fields.email);
    confirm(&visit, outcome, address::local_or(&fields.next, "/"), "subscribed=yes")
}

fn confirm(visit: &Visit, outcome: Result<(), String>, next: &str, notice: &str) -> Response {
    match outcome {
        Ok(()) => Redirect::to(&address::with(next, notice)).into_response(),
        Err(problem) => visit.problem(StatusCode::UNPROCESSABLE_ENTITY, &problem),
    }
}

pub(crate) async fn place_order(visit: Visit, Path(slug): Path<String>, Form(wish): Form<Wish>) -> Response {
    let Some(product) = visit.site.ledger.lock().product(&slug) else { return visit.not_found() };
    let outcome = visit.site.ledger.lock().place(&slug, &wish);
    match outcome {
        Ok(number) => Redirect::to(&format!("/placed/{number}")).into_response(),
        Err(problem) => {
            let (product, deliveries, wish) = (Serde(product), Serde(DELIVERIES), Serde(wish));
            let values = context! { product, deliveries, wish, problem };
            visit.page_with_status(StatusCode::UNPROCESSABLE_ENTITY, "product.html", values)
        }
    }
}
