//! Filling in, keys, inspecting, and the page's own dialogs.

use serde_json::json;

use super::visit::{Visit, omits, says};

const FORM: &str = "<form id=order>
    <label>Name <input id=who name=who value=old data-kind=person></label>
    <label>Size <select id=size name=size><option>Small<option>Large</select></label>
    <label><input id=wrap name=wrap type=checkbox> Wrap</label>
    <label><input id=news name=news type=checkbox checked> News</label>
    <label><input name=by type=radio value=post checked> Post</label>
    <label><input id=courier name=by type=radio value=courier> Courier</label>
    <label>Day <input id=day name=day type=date></label>
    <label>Note <textarea id=note name=note></textarea></label>
    </form><button id=refund disabled>Refund</button><p id=later hidden>Later</p>";

#[tokio::test]
async fn a_form_is_filled_at_once_and_inspected() {
    let mut visit = Visit::start().await;
    visit.show(FORM).await;
    let fields = |pairs: &[(&str, &str)]| {
        let fields = pairs.iter().map(|(target, value)| json!({"target": target, "value": value}));
        json!({"fields": fields.collect::<Vec<_>>()})
    };
    let entries = fields(&[
        ("#who", "Åse"),
        ("#size", "Large"),
        ("#wrap", "true"),
        ("#news", "false"),
        ("#courier", "true"),
        ("#day", "2031-03-04"),
        ("#note", "two\nlines"),
    ]);
    let filled = json!({"who": "Åse", "size": "Large", "wrap": "on", "by": "courier", "day": "2031-03-04", "note": "two\nlines"});
    // The second time, no box may be toggled back.
    for _ in 0..2 {
        says(&visit.ok("fill_form", entries.clone()).await, &["7 fields"]);
        assert_eq!(visit.value("Object.fromEntries(new FormData(order))").await, filled);
    }
    let refusal = visit.refused("fill_form", fields(&[("#who", "Bo"), ("#size", "Huge"), ("#note", "no")])).await;
    says(&refusal, &["1 of 3", "no such option", "Small, Large"]);
    assert_eq!(visit.value("[who.value, note.value]").await, json!(["Bo", "two\nlines"]));

    for (target, facts) in [
        ("#who", &["visible: true", "enabled: true", "value: \"Bo\"", "@data-kind=\"person\""][..]),
        ("#wrap", &["checked: true"]),
        ("#news", &["checked: false"]),
        ("#refund", &["enabled: false", "text: \"Refund\""]),
        ("#later", &["visible: false"]),
    ] {
        says(&visit.ok("inspect", json!({"target": target})).await, facts);
    }
    says(&visit.refused("inspect", json!({"target": "input"})).await, &["6 elements"]);
}

#[tokio::test]
async fn typing_says_when_it_did_not_take_and_chords_are_real_keys() {
    let mut visit = Visit::start().await;
    visit
        .show(
            "<input id=short aria-label=Code maxlength=3> <input id=wiped aria-label=Wiped oninput=\"value = ''\">
            <input id=late aria-label=Late oninput=\"setTimeout(() => value = 'fixed', 50)\">
            <input id=upper aria-label=Upper oninput='value = value.toUpperCase()'> <input id=plain aria-label=Plain>
            <script>onkeyup = e => e.code === 'KeyK' && done([e.ctrlKey, e.shiftKey, e.altKey, e.isTrusted])</script>",
        )
        .await;
    for (target, held) in [("#short", "\"abc\""), ("#wiped", "\"\""), ("#late", "\"fixed\"")] {
        says(&visit.refused("type", json!({"target": target, "text": "abcdef"})).await, &["did not take", held]);
    }
    says(&visit.ok("type", json!({"target": "#upper", "text": "abc"})).await, &["\"ABC\""]);

    visit.ok("type", json!({"target": "#plain", "text": "one two"})).await;
    for key in ["Control+Shift+ArrowLeft", "Control+x", "Home", "Control+v"] {
        visit.ok("press_key", json!({"key": key})).await;
    }
    says(&visit.ok("press_key", json!({"key": "Delete", "times": 2})).await, &["\"twoe"]);
    visit.ok("press_key", json!({"key": "Shift+Tab"})).await;
    assert_eq!(visit.value("[plain.value, document.activeElement.id]").await, json!(["twoe ", "upper"]));
    visit.ok("press_key", json!({"key": "Control+Alt+k"})).await;
    assert_eq!(visit.site.take_reported().await, ["true,false,true,true"]);
    says(&visit.refused("press_key", json!({"key": "Bogus"})).await, &["not a key"]);
}

#[tokio::test]
async fn a_dialog_is_reported_by_its_cause_and_holds_the_page_until_answered() {
    let mut visit = Visit::start().await;
    visit
        .show(
            "<button id=save onclick=\"alert('Saved'); alert('Really')\">Save</button> <p id=answer></p>
            <button id=erase onclick=\"answer.innerText = confirm('Erase it?') ? 'Erased' : 'Kept'\">Erase</button>",
        )
        .await;
    says(&visit.click("#save").await, &["alert", "\"Saved\"", "browser_handle_dialog"]);
    says(&visit.refused("click", json!({"target": "#erase"})).await, &["\"Saved\"", "browser_handle_dialog"]);
    says(&visit.ok("handle_dialog", json!({"accept": true})).await, &["\"Really\""]);
    omits(&visit.ok("handle_dialog", json!({"accept": true})).await, &["browser_handle_dialog"]);
    for (accept, answer) in [(false, "Kept"), (true, "Erased")] {
        says(&visit.click("#erase").await, &["confirm", "\"Erase it?\""]);
        says(&visit.ok("handle_dialog", json!({"accept": accept})).await, &[answer]);
    }
    says(&visit.refused("handle_dialog", json!({"accept": true})).await, &["No dialog"]);

    says(&visit.show("<script>alert('Welcome')</script><h1>Inside</h1>").await, &["\"Welcome\""]);
    says(&visit.ok("handle_dialog", json!({"accept": true})).await, &["heading \"Inside\""]);
}
