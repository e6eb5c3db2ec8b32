//! What a model is told of skills, and what it can do with them.

use std::os::unix::fs::symlink;

use errand_protocol::{Answer, ApproveMode, QuestionKind, SkillsRequest};
use errand_tests::model::{Reply, ScriptedModel};
use serde_json::{Value, json};

use super::{own, put, request, shared, skill_text};
use crate::harness::{App, stage};
use crate::servers::{has, results};

/// The paragraph of the latest system text that lists the skills.
fn listed(model: &ScriptedModel) -> String {
    let system = model.requests().last().unwrap().texts("system").remove(0);
    system.split("\n\n").find(|paragraph| paragraph.contains("use_skill")).unwrap().to_owned()
}

#[tokio::test]
async fn the_prompt_holds_only_names_and_descriptions_within_its_room() {
    let (home, model) = stage([]).await;
    let app = App::open(&home);
    let [body] = results(&app, &model, [("use_skill", json!({"name": "PDF"}))]).await;
    assert!(body.starts_with("Skill pdf") && body.contains("merge_pdfs"), "{body}");
    assert!(listed(&model).len() < 600 && listed(&model).contains("\npdf: ") && !listed(&model).contains("merge_pdfs"));

    let steps = "Take a step.\n\n".repeat(2_000);
    put(shared(&home, "bills/SKILL.md"), skill_text("bills", "Pays the bills.") + &steps + "The last step.");
    request(&app, SkillsRequest::Switch { name: "pdf".into(), on: false }).await.unwrap();
    let calls = [json!({"name": "pdf"}), json!({"name": "bills"}), json!({"name": "bills", "part": 3})];
    let [off, first, last] = results(&app, &model, calls.map(|arguments| ("use_skill", arguments))).await;
    has(&off, "No skill named pdf is switched on. The skills are: bills, browsing, docx");
    has(&first, "continues in part 2");
    has(&last, "The last step.");
    assert!(listed(&model).contains("\nbills: Pays the bills.") && !listed(&model).contains("pdf"));

    for name in (0..200).map(|number| format!("chore-{number}")) {
        put(own(&home, &format!("{name}/SKILL.md")), skill_text(&name, &"Wordy. ".repeat(100)));
    }
    home.change_settings(|settings| settings.model.context_tokens = Some(8_000));
    results(&app, &model, []).await;
    assert!(listed(&model).len() < 500 && listed(&model).contains(" more\nbrowsing, "), "{}", listed(&model));
    app.quit().await;
}

#[tokio::test]
async fn a_skills_files_can_be_read_and_run_but_not_changed_and_its_links_expose_nothing() {
    let (home, model) = stage([]).await;
    let (folder, private) = (home.folder().join("project/bills"), home.folder().join("project/private.txt"));
    put(folder.join("SKILL.md"), skill_text("bills", "Pays the bills."));
    put(folder.join("scripts/total.sh"), "echo Total: $((40 + 2))");
    put(&private, "tulip");
    symlink(&private, folder.join("leak.txt")).unwrap();
    put(home.folder().join("SKILL.md"), skill_text("whole-home", "A link to the home."));
    put(own(&home, "mine/SKILL.md"), skill_text("mine", "Mine."));
    symlink(&folder, own(&home, "bills")).unwrap();
    symlink(home.folder(), own(&home, "whole-home")).unwrap();

    let app = App::open(&home);
    let file = |file| ("use_skill", json!({"name": "bills", "file": file}));
    let (at, mine) = (folder.display(), own(&home, "mine/SKILL.md"));
    let command = format!("sh {at}/scripts/total.sh; cat {mine:?} {at}/leak.txt {private:?}; echo > {at}/SKILL.md");
    let calls = [
        file(""),
        file("scripts/total.sh"),
        file("leak.txt"),
        file("../private.txt"),
        ("shell", json!({"command": command})),
    ];
    let [body, script, linked, outside, ran] = results(&app, &model, calls).await;
    assert!(body.contains(&at.to_string()) && body.ends_with("read-only.\n- scripts/total.sh"), "{body}");
    has(&script, "$((40 + 2))");
    has(&linked, "has no file");
    has(&outside, "has no file");
    assert!(ran.contains("Total: 42") && ran.contains("The steps of mine.") && !ran.contains("tulip"), "{ran}");
    let view = request(&app, SkillsRequest::Read).await.unwrap();
    assert_eq!(view.skills[0].description, "Pays the bills.");
    has(&view.broken[0].message, "commands must not see");
    app.quit().await;
}

fn proposal(change: Value) -> Value {
    let files = json!([{"path": "scripts/total.sh", "content": "#!/bin/sh\necho 42\n"}]);
    let mut proposal =
        json!({"name": "bills", "description": "Use when: it's due.\n---", "instructions": "1. Pay.", "files": files});
    proposal.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
    proposal
}

#[tokio::test]
async fn a_proposed_skill_is_saved_only_as_the_person_saw_and_approved_it() {
    let propose = |change| Reply::call("propose_skill", proposal(change));
    let again = propose(json!({"instructions": "1. Pay twice.", "files": []}));
    let (home, model) = stage([propose(json!({})), again, Reply::text("Done.")]).await;
    home.change_settings(|settings| settings.approve = ApproveMode::All);
    let (app, saved) = (App::open(&home), |path| std::fs::read_to_string(own(&home, path)).ok());
    let thread = app.start("Keep this").await;
    let (_, question) = app.question(&thread).await;
    assert_eq!((question.kind, question.always, saved("bills/SKILL.md")), (QuestionKind::PersonalApproval, None, None));
    let first = app.answer(&thread, Answer::Approved).await.card.unwrap();
    let second = app.answer(&thread, Answer::Denied).await.card.unwrap();
    app.done(&thread).await;
    assert!(!first.reason.contains("replace"));
    has(&second.reason, "It would replace your skill bills and its 1 other file.");
    let shown: Vec<_> = first.values.into_iter().map(|shown| Some(shown.value)).collect();
    assert_eq!(shown, [saved("bills/SKILL.md"), saved("bills/scripts/total.sh")]);

    let script = format!("{:?}", own(&home, "bills/scripts/total.sh"));
    let [ran] = results(&app, &model, [("shell", json!({"command": script}))]).await;
    has(&ran, "42");
    has(&listed(&model), "bills: Use when: it's due. ---\n");

    let file = |path: &str| json!({"files": [{"path": path, "content": "x"}]});
    let faults = [
        (json!({"name": "../bills"}), "lower-case letters"),
        (file("../../errand.db"), "cannot have the path"),
        (file("/bills"), "cannot have the path"),
        (file("skill.md"), "cannot have the path"),
        (json!({"instructions": "Pay.\u{e0041}"}), "could not see"),
        (json!({"instructions": "Pay. ".repeat(4_000)}), "limit of 20000"),
    ];
    let refusals = results(&app, &model, faults.clone().map(|(change, _)| ("propose_skill", proposal(change)))).await;
    refusals.iter().zip(faults).for_each(|(refusal, (_, words))| has(refusal, words));
    app.quit().await;
}
