//! The view, its budget, the changes that an action reports, and scrolling.

use expect_test::expect;
use serde_json::json;

use super::visit::{Visit, capture, omits, ref_of, says};

#[tokio::test]
async fn a_view_gives_states_and_values_and_puts_a_modal_first() {
    let mut visit = Visit::start().await;
    let view = visit.load("states").await;
    says(&view, &["Packed", "40"]);
    expect![[r#"
        Shop · http://shop.localhost:PORT/states
        heading "Order 1042"
        Placed in March. Need help? or read the terms.
          link "Need help?" [e1]
          link "read the terms" [e2]
        textbox "Note" [e3] = "call first"
        textbox "Email" [e4] = "x" invalid
        textbox "Number" [e5] = "1042" read-only
        textbox "Voucher" [e6] hint "ABC-123"
        checkbox "Gift wrap" [e7] checked
        checkbox "Insurance" [e8]
        Delivery
        radio "Post" [e9] checked
        radio "Courier" [e10]
        combobox "Size" [e11] = "Large" options: Small, Large
        slider "Tip" [e12] = "3" from 0 to 10
        tab "Items" [e13] selected
        tab "History" [e14]
        button "Bold" [e15] pressed
        switch "Alerts" [e16]
        button "Refund" [e17] disabled
        button "Small print" [e18] collapsed
        Item | Price
        Lamp | 41.20
          button "Remove" [e19]
        Desk [e 1] | 99.00
          button "Remove" [e20]
        Packed
        progress "Packed" 40 of 100"#]]
    .assert_eq(&view);
    assert_eq!(visit.ok("snapshot", json!({})).await, view);

    let view = visit.load("modal").await;
    expect![[r#"
        Clicked button "Empty the basket".
        Shop · http://shop.localhost:PORT/modal
        dialog "Are you sure?" [e23]
          This cannot be undone.
          button "Keep it" [e24]
          button "Empty it" [e25]
        blocked until the above is closed:
          heading "Basket"
          One lamp
          button "Empty the basket" [e21]
          button "Pay" [e22]"#]]
    .assert_eq(&visit.click(&ref_of(&view, "Empty the basket")).await);
    let closed = visit.ok("press_key", json!({"key": "Escape"})).await;
    omits(&closed, &["blocked", "Keep it"]);
    assert_eq!(ref_of(&closed, "Pay"), ref_of(&view, "Pay"));
}

#[tokio::test]
async fn an_area_scrolls_four_ways_and_the_map_leads_to_the_rest() {
    let mut visit = Visit::start().await;
    let view = visit.load("areas").await;
    expect![[r#"
        Shop · http://shop.localhost:PORT/areas · screen 1 of 4
        heading "Warehouse"
        scroll area "Shelves" [e1] screen 1 of 3, screen 1 of 3 across
          North west
        button "Count" [e2]
        below: 3 screens, 5 controls
          heading "Returns" [e3]
          heading "Suppliers" [e4]"#]]
    .assert_eq(&view);

    let shelves = ref_of(&view, "Shelves");
    for (direction, shown, moved) in [
        ("down", "West", [false, true]),
        ("right", "Middle", [true, true]),
        ("up", "North", [true, false]),
        ("left", "North west", [false, false]),
    ] {
        says(&visit.ok("scroll", json!({"target": shelves, "direction": direction})).await, &[shown, "of 3"]);
        assert_eq!(visit.value("[shelves.scrollLeft > 0, shelves.scrollTop > 0]").await, json!(moved), "{direction}");
    }
    says(&visit.ok("scroll", json!({"target": shelves, "direction": "left"})).await, &["Nothing scrolled"]);
    assert_eq!(visit.value("scrollY").await, 0);

    expect![[r#"
        Scrolled down.
        Shop · http://shop.localhost:PORT/areas · screen 2 of 4
        above: 1 screen, 1 control
          heading "Warehouse" [e5]
        heading "Returns"
        button "Accept" [e6]
        button "Reject" [e7]
        below: 2 screens, 3 controls
          heading "Suppliers" [e4]"#]]
    .assert_eq(&visit.ok("scroll", json!({})).await);
    says(&visit.ok("scroll", json!({"target": ref_of(&view, "Suppliers")})).await, &["link \"Northwind\""]);
}

#[tokio::test]
async fn an_action_answers_with_what_changed() {
    let mut visit = Visit::start().await;
    visit.load("changes").await;
    let mut answers = Vec::new();
    for target in ["#add", "#drop", "#quote", "#wrap", "#idle"] {
        answers.push(visit.click(target).await);
    }
    expect![[r#"
        Clicked button "Add a desk".
        ~ Total 140.20
        + Desk
        + button "Remove" [e7]

        Clicked button "Drop the first".
        - Lamp

        Clicked button "Quote".
        + Shipping 4.90

        Clicked checkbox "Gift wrap".
        ~ checkbox "Gift wrap" [e4] checked
        ~ button "Add a card" [e5] (no longer disabled)

        Clicked button "Idle".
        No text or control changed. The nearest controls:
          button "Add a card" [e5]
          checkbox "Gift wrap" [e4]
          button "Quote" [e3]
          button "Drop the first" [e2]
          button "Remove" [e7]"#]]
    .assert_eq(&answers.join("\n\n"));
}

#[tokio::test]
async fn a_dense_screen_is_cut_to_the_budget_and_says_so() {
    let mut visit = Visit::start().await;
    let links: String = (0..3000).map(|n| format!("<a href=/{n} style='font-size: 8px'>Link {n}</a> ")).collect();
    let view = visit.show(&links).await;
    says(&view, &["link \"Link 0\"", "do not fit", "below:"]);
    omits(&view, &["Link 2999"]);
    says(&visit.ok("find", json!({"text": "Link 2999"})).await, &["link \"Link 2999\" [e"]);

    let view =
        visit.show(&format!("<p style='font-size: 6px'>{}</p><button>End</button>", "word ".repeat(30_000))).await;
    says(&view, &["word word", "…", "below:", "1 control"]);

    visit.show("<button onclick='list.hidden = false'>All</button><div id=list hidden></div>").await;
    visit.value(r"void (list.innerHTML = '<a href=/ style=font-size:8px>Link</a> '.repeat(3000))").await;
    says(&visit.click("button").await, &["link \"Link\"", "not fit"]);
}

#[tokio::test]
async fn the_longest_pages_of_the_manual_fit_and_map_what_is_below() {
    let mut visit = Visit::start().await;
    for (page, title, far) in [
        ("library/stdtypes.html", "Built-in Types", "Dictionary view objects"),
        ("genindex-all.html", "Index", "zipimporter"),
    ] {
        let view = visit.open(&format!("docs/{page}")).await;
        says(&view, &[&format!("heading \"{title}\""), "screen 1 of "]);
        assert!(capture(&view, r"below: \d+ screens, (?:about )?(\d+) controls").parse::<u32>().unwrap() > 500);
        let heading = capture(view.split("below:").nth(1).unwrap(), r"heading .* \[(e\d+)\]");
        visit.ok("scroll", json!({"target": heading})).await;
        says(&visit.ok("snapshot", json!({})).await, &["above:", "below:"]);
        says(&visit.ok("find", json!({"text": far})).await, &[far, "[e"]);
    }
}

#[tokio::test]
async fn a_grid_library_is_shown_as_its_rows() {
    let mut visit = Visit::start().await;
    let view = visit.load("rows-tabulator").await;
    says(&view, &["Order 1 | 1.50", "scroll area"]);
    omits(&view, &["resize-handle", "Order 200"]);
}
