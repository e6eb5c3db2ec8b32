//! Schedules kept by the app while nobody looks at it.

use errand_protocol::{Answer, Schedule, Watch, WatchCondition};
use errand_tests::cli::{Finished, eventually};
use errand_tests::site::Site;
use errand_tests::window::Desktop;
use serde_json::json;

use super::{hourly, import, leap_day, permit, setting};
use crate::harness::App;

#[tokio::test(flavor = "multi_thread")]
async fn a_run_from_the_tray_waits_for_approval_and_notifies() {
    let (desktop, site) = (Desktop::start([]), Site::start().await);
    site.page("paid", "<h1>Thank you</h1>");
    let till = site.page("till", "<dl><dt>Price</dt><dd>£9.50</dd></dl><form action=paid><button>Pay</button></form>");
    let steps = json!([
        {"do": "open", "url": till},
        {"do": "read", "name": "price", "label": "Price"},
        {"do": "click", "target": {"role": "button", "name": "Pay"}, "consequence": "pay"},
    ]);
    import(&desktop.home, json!([]), steps).await;
    permit(&desktop.home, &site);
    let other = App::open(&desktop.home);
    other.engine.set_clock(|| "2020-01-01T00:00Z".parse().unwrap());
    let watch = Some(Watch { value: "price".into(), condition: WatchCondition::Below { number: 10.0 } });
    other.execute(setting(Some(Schedule { watch, timing: leap_day(), ..hourly() }))).await;

    let panel = desktop.start_panel(&[]);
    let app = desktop.launch(&["--hidden"]);
    panel.notified("Errand needs you: Prices").await;
    let payments = || site.received().iter().filter(|request| request.contains("/paid")).count();
    assert_eq!((payments(), desktop.windows("Errand").len()), (0, 0));

    let run = desktop.home.store().routine_runs("Prices", 1).unwrap().remove(0);
    other.answer(&run.thread, Answer::Approved).await;
    let told = || panel.notifications().into_iter().find(|shown| shown.title == "Prices");
    assert_eq!(eventually("the watch", told).await.body, "price is “£9.50”, which is below 10.");
    assert_eq!(payments(), 1);
    panel.click("Quit Errand");
    Finished::of(app).await.expect_code(0);
    other.quit().await;
}
