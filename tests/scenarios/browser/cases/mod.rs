//! Ordinary pages that defeat browser tools. `tests/cases/KIND/` holds each kind, built in at least two ways.

mod steps;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use errand_tests::binaries::in_tests;

macro_rules! kinds {
    ($($kind:ident)*) => {
        const KINDS: &[&str] = &[$(stringify!($kind)),*];
        $(
            #[tokio::test]
            async fn $kind() {
                check(stringify!($kind)).await;
            }
        )*
    };
}

kinds! {
    autocomplete_keys
    bare_click_target
    brief_toast
    broken_character
    canvas_seat
    code_editor
    covered_by_overlay
    date_and_range
    dialog_leave_page
    dialog_prompt
    download_blob
    drag_native
    drag_pointer
    dropdown_portal
    enabled_later
    frame_cross_site
    frame_nested
    frame_never_loads
    hover_menu
    icon_only
    invisible_text
    label_holds_link
    long_table
    masked_input
    moving_target
    never_idle
    other_scripts
    otp_boxes
    password_not_echoed
    patched_builtins
    plain_form
    popup_sign_in
    react_controlled
    rich_text
    select_in_custom_list
    shadow_closed
    shadow_open
    stale_ref
    stale_ref_same_name
    sticky_bars
    styled_checkbox
    unlabelled_fields
    upload_hidden_input
    validation_bubble
    virtual_list
}

#[test]
fn every_kind_has_a_test_and_two_pages() {
    let folders = entries(&in_tests("cases"));
    assert_eq!(folders, KINDS.iter().map(|kind| folder_of(kind)).collect());
    let thin: Vec<_> = folders.iter().filter(|folder| entries(folder).len() < 2).collect();
    assert!(thin.is_empty(), "{thin:#?}");
}

/// Plays every page of a kind, so that one failure does not hide another.
async fn check(kind: &str) {
    let mut failures = Vec::new();
    for page in entries(&folder_of(kind)) {
        println!("\n=== {}", page.display());
        if let Err(failure) = steps::play(&std::fs::read_to_string(&page).unwrap()).await {
            failures.push(format!("{}: {failure}", page.display()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn folder_of(kind: &str) -> PathBuf {
    in_tests("cases").join(kind.replace('_', "-"))
}

fn entries(folder: &Path) -> BTreeSet<PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}
