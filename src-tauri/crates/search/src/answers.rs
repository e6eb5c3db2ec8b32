//! Reads each service's answer.

use dom_query::Document;
use serde_json::Value;
use url::Url;

use crate::{Error, Hit};

/// Results are looked for first, as the page echoes the query, which may itself speak of challenges.
pub(crate) fn of_duckduckgo(page: &str) -> Result<Vec<Hit>, Error> {
    let page = Document::from(page);
    let results = page.select(".result:not(.result--ad)");
    let hits = results.iter().filter_map(|result| {
        let link = result.select("a.result__a");
        let address = Url::parse("https://duckduckgo.com").ok()?.join(&link.attr("href")?).ok()?;
        let wrapped = address.query_pairs().find(|(name, _)| name == "uddg").map(|(_, real)| real.into_owned());
        let address = wrapped.unwrap_or(address.into());
        let is_advert = address.contains("duckduckgo.com/y.js");
        hit(&link.text(), &address, &result.select(".result__snippet").text()).filter(|_| !is_advert)
    });
    match Vec::from_iter(hits) {
        hits if !hits.is_empty() => Ok(hits),
        _ if page.select("[class*=anomaly-modal], #challenge-form").exists() => Err(Error::Challenge),
        none if page.select(".no-results, .result--no-result, .results, #links").exists() => Ok(none),
        _ => Err(Error::Outage("its page is not a list of results".to_owned())),
    }
}

pub(crate) fn of_searxng(body: &str) -> Result<Vec<Hit>, Error> {
    let answer: Value = serde_json::from_str(body).unwrap_or_default();
    let results = answer["results"].as_array().ok_or_else(|| not_results(body))?;
    let hits = Vec::from_iter(
        results.iter().filter_map(|result| hit(text(&result["title"]), text(&result["url"]), text(&result["content"]))),
    );
    // It answers 200 with no results when the engines behind it have failed.
    let failures = answer["unresponsive_engines"].as_array().into_iter().flatten();
    let failures = Vec::from_iter(failures.map(|engine| format!("{:.40}: {:.60}", text(&engine[0]), text(&engine[1]))));
    match failures.join(", ") {
        failures if failures.is_empty() || !hits.is_empty() => Ok(hits),
        failures if failures.to_lowercase().contains("captcha") => Err(Error::Challenge),
        failures => Err(Error::Outage(format!("its engines failed ({failures:.300})"))),
    }
}

/// Brave marks the query's words with HTML, and leaves `web` out when it has found nothing.
pub(crate) fn of_brave(body: &str) -> Result<Vec<Hit>, Error> {
    let answer = serde_json::from_str(body).ok().filter(Value::is_object).ok_or_else(|| not_results(body))?;
    let plain = |value: &Value| Document::fragment(text(value)).root().text().to_string();
    let results = answer["web"]["results"].as_array().into_iter().flatten();
    Ok(results
        .filter_map(|result| hit(&plain(&result["title"]), text(&result["url"]), &plain(&result["description"])))
        .collect())
}

fn not_results(body: &str) -> Error {
    let body = body.to_lowercase();
    match ["captcha", "anomaly-modal", "not a bot", "just a moment"].iter().any(|sign| body.contains(sign)) {
        true => Error::Challenge,
        false => Error::Outage("its answer is not a list of results".to_owned()),
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn hit(title: &str, address: &str, snippet: &str) -> Option<Hit> {
    let address = Url::parse(address).ok().filter(|address| matches!(address.scheme(), "http" | "https"))?;
    let [title, snippet] = [title, snippet].map(|text| Vec::from_iter(text.split_whitespace()).join(" "));
    Some(Hit { title, address, snippet })
}
