//! Evidence, research mode and the compact profile.

mod answers;
mod compact;
mod evidence;
mod manual;
mod window;

use errand_tests::model::Reply;
use serde_json::json;

fn record(claim: &str, quote: &str) -> Reply {
    Reply::call("record_finding", json!({"claim": claim, "quote": quote}))
}
