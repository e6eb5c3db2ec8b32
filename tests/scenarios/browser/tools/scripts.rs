//! Running a script in the page, and reading its console.

use serde_json::json;

use super::visit::{Visit, omits, ref_of, says};

#[tokio::test]
async fn a_script_gives_its_value_its_changes_or_its_error() {
    let mut visit = Visit::start().await;
    visit.site.page("inner", "<button>Inner</button>");
    let view =
        visit.show("<h1>Old</h1><iframe src={{pay}}inner></iframe><script>const stock = {lamps: 3}</script>").await;
    assert_eq!(visit.value("stock").await, json!({"lamps": 3}));
    assert_eq!(visit.value("fetch('/echo?ms=50&text=late').then(reply => reply.text())").await, "late");
    let on_element = json!({"function": "e => [e.innerText, location.hostname]", "target": ref_of(&view, "Inner")});
    says(&visit.ok("evaluate", on_element).await, &[r#"["Inner","pay.localhost"]"#]);
    let renaming = json!({"function": "() => { document.querySelector('h1').innerText = 'New' }"});
    says(&visit.ok("evaluate", renaming).await, &["heading \"New\""]);
    says(
        &visit.ok("evaluate", json!({"function": "() => 'x'.repeat(1e6)"})).await,
        &["xxx", "All of it is in results/"],
    );
    says(&visit.refused("evaluate", json!({"function": "() => { throw Error('no stock') }"})).await, &["no stock"]);
    says(&visit.refused("evaluate", json!({"function": "() => {"})).await, &["SyntaxError"]);
}

#[tokio::test]
async fn the_console_is_read_by_level() {
    let mut visit = Visit::start().await;
    visit
        .show(
            "<script>console.debug('detail'); console.log('stock', {lamps: 3}); console.warn('low'); console.error('none')
            </script><script>missing()</script>",
        )
        .await;
    let errors = visit.ok("console_messages", json!({"level": "error"})).await;
    says(&errors, &["Error: none", "missing is not defined"]);
    omits(&errors, &["low", "stock"]);
    let usual = visit.ok("console_messages", json!({})).await;
    says(&usual, &["Warning: low", "stock", "lamps"]);
    omits(&usual, &["detail"]);

    visit.show("<script>for (let n = 0; n < 5000; n++) console.log('line', n)</script>").await;
    says(&visit.ok("console_messages", json!({})).await, &["earlier messages", "line 4999"]);
}
