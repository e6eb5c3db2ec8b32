//! Memory in the real window: suggestions in the chat, and the page in Settings.

use errand_memory::{Change, Place, Source};
use errand_tests::model::{Reply, ScriptedModel};
use errand_tests::window::Desktop;
use fantoccini::key::Key;

use super::{LESSONS, PREFERENCES, adding, memory_of, on_disk, says, stumble, write_by_hand};

const OFFER: &str = "[aria-label='Suggested notes']";
const ABOUT: &str = "[aria-label='About you']";
const DIARY: &str = "[aria-label=Diary]";

#[tokio::test]
async fn the_person_decides_on_suggestions_and_edits_notes_and_the_diary() {
    let model = ScriptedModel::play([stumble(), Reply::text("It costs 41.20."), Reply::text("At noon.")]).await;
    model.answer_side_calls(Reply::text("TASK: Compare <b>three</b> shops.\nPREFERENCE: Give prices in dollars."));
    let desktop = Desktop::start(model.environment());
    let (home, window) = (&desktop.home, desktop.open().await);
    write_by_hand(home, PREFERENCES, "## About me\n\n- I live at 12 High Street, Leeds.\n");
    window.send("Price a kettle").await;
    window.sees(OFFER, "Give prices in dollars.").await;
    window.sees(OFFER, "Compare <b>three</b> shops.").await;
    window.audit("suggestions").await;
    window.click("Edit").await;
    window.fill("Note", &format!("My PIN is 4921{}", Key::Enter)).await;
    window.sees(OFFER, "seems to hold a password").await;
    window.fill("Note", &format!("Give prices in euros.{}", Key::Enter)).await;
    window.no_longer_sees(OFFER, "Preferences").await;
    window.click("No thanks").await;
    window.no_longer_sees("main", "For next time").await;

    // What other processes do shows by itself.
    home.run(&["run", "Find a ferry"]).await.expect_code(0);
    window.click("Settings").await;
    window.click("Memory").await;
    window.sees(ABOUT, "Give prices in euros.").await;
    let (memory, site) = (memory_of(home), Place::Site("shop.example".into()));
    let moved =
        Change { remove: memory.find("High Street").ok(), ..adding(Place::AboutMe, "I live at 3 Low Road, York.") };
    for change in [moved, adding(site, "Invoices are under Account, then Documents.")] {
        memory.propose("elsewhere", change, Source::Request).unwrap();
    }
    window.sees("[aria-label=Suggestions]", "Invoices are under").await;
    window.audit("memory").await;
    window.click("Remember").await;
    window.sees("[aria-label=Lessons]", "Invoices are under").await;
    window.click("Replace").await;
    window.sees(ABOUT, "3 Low Road").await;
    assert!(!on_disk(home, LESSONS).contains("Compare") && !on_disk(home, PREFERENCES).contains("High Street"));

    window.click("Edit USER_PREFERENCES.md").await;
    window.fill("Markdown", "Aisle seats.").await;
    write_by_hand(home, PREFERENCES, "- Written elsewhere.\n");
    window.sees(".memory-editor", "The file changed while you were editing").await;
    window.audit("memory-editor").await;
    says(&window.value_of("The file now").await, "Written elsewhere.");
    window.click("Replace it with mine").await;
    window.sees(ABOUT, "Aisle seats.").await;
    window.click("Forget “Aisle seats.”").await;
    window.click("Forget note").await;
    window.sees(ABOUT, "Nothing yet").await;

    // The driver does not scroll to a control that the dialog's footer hides.
    window.holds("document.querySelector('.memory-folder').scrollIntoView() ?? true").await;
    window.click_on(".diary-entry:last-child summary").await;
    window.sees(DIARY, "Outcome: It costs 41.20.").await;
    window.fill("Search the diary", &format!("NOON{}", Key::Enter)).await;
    window.no_longer_sees(DIARY, "Price a kettle").await;
    window.click("Delete the entry “Find a ferry”").await;
    window.click("Delete entry").await;
    window.sees(DIARY, "Nothing matches “NOON”").await;

    window.holds("document.querySelector('[data-section=memory]').scrollTo(0, 0) ?? true").await;
    window.click("Suggest notes after an errand").await;
    window.click("Save").await;
    window.no_longer_sees("dialog", "Settings").await;
    assert!(!home.store().read_settings().unwrap().reflect);
}
