//! SKILL.md as people write and save it, and the shipped skills.

use errand_protocol::{Command, Response, SkillSource, SkillsRequest};
use errand_skills::Manifest;
use errand_tests::cli::Home;
use regex::Regex;

use super::{own, put, request, shared, skill_text};
use crate::harness::App;
use crate::servers::has;

#[test]
fn every_usual_spelling_gives_the_same_skill() {
    let clean = "---\nname: pay-bills\ndescription: \"Use when: it's bill #2, café\"\n---\n\n# Steps\n\n---\nPay.\n";
    let with = |front: &str| format!("---\n{front}\n---\n# Steps\n\n---\nPay.").into_bytes();
    for bytes in [
        clean.into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        format!("\n{}", clean.replace("---\n\n", "---  \n\n")).replace('\n', "\r").into(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        with("name: Pay Bills\ndescription: Use when: it's bill #2, café"),
        with("description: Use when:\n  it's bill #2, café\n\n# A comment\nname: pay_bills # another"),
        with("name: 'pay-bills'\ndescription:\n  Use when: it's\n  bill #2, café"),
        with("name: pay-bills\ndescription: >-\n  Use when: it's\n  bill #2, café\nlicense: MIT"),
        with(
            "name: pay-bills\ndescription: |\n  Use when:\n  it's bill #2, café\nmetadata:\n  version: 1.0\ntags:\n- a",
        ),
        with("name: pay-bills\nargument-hint: [month] [year]\ndescription: Use when: it's bill #2, café"),
    ] {
        let Manifest { name, description, body, .. } = Manifest::read(&bytes).unwrap();
        let read = [name, description, body];
        assert_eq!(
            read,
            ["pay-bills", "Use when: it's bill #2, café", "# Steps\n\n---\nPay."],
            "{}",
            bytes.escape_ascii()
        );
    }
}

#[test]
fn a_fault_has_its_line() {
    let faults: [(&[u8], _, _); 9] = [
        (b"", 1, "must start with a line of ---"),
        (b"\n# Bills\n", 2, "must start with a line of ---"),
        (b"---\nname: bills\n", 1, "never closed"),
        (b"---\n---\n", 1, "has no name"),
        (b"---\nname: bills\ndescription:\n---\n", 3, "has no description"),
        (b"---\ndescription: Pay.\nname: ../bills\n---\n", 3, "lower-case letters"),
        (b"---\nname: bills\ndescription: Pay.\nname: twice\n---\n", 4, "not valid YAML"),
        (b"---\nname: bills\ndescription: caf\xe9\n---\n", 3, "not UTF-8"),
        (&[b'-'; 300_000], 1, "limit of 256 KB"),
    ];
    for (bytes, line, words) in faults {
        let fault = Manifest::read(bytes).unwrap_err();
        has(&fault.message, words);
        assert_eq!(fault.line, line, "{fault:?}");
    }
}

#[tokio::test]
async fn own_skills_hide_shared_and_shipped_ones_and_a_broken_one_costs_no_other() {
    let home = Home::new();
    put(own(&home, "bills/SKILL.md"), skill_text("bills", "Mine."));
    put(own(&home, "copy/SKILL.md"), skill_text("bills", "A copy."));
    put(own(&home, "torn/SKILL.md"), "---\nname: torn\ndescription: \"Open\" and shut\n---\n");
    put(own(&home, "not-a-skill/README.md"), "");
    put(shared(&home, "bills/SKILL.md"), skill_text("bills", "Shared."));
    put(shared(&home, "another-name/skill.md"), skill_text("pdf", "Shared."));
    let app = App::open(&home);
    let view = request(&app, SkillsRequest::Read).await.unwrap();
    let found: Vec<_> = view.skills.iter().map(|skill| (skill.name.as_str(), skill.source, skill.hides)).collect();
    let (own_one, shared_one) = (SkillSource::Own, SkillSource::Shared);
    assert_eq!(found[..2], [("bills", own_one, Some(shared_one)), ("pdf", shared_one, Some(SkillSource::Shipped))]);
    assert_eq!((found.len(), view.skills[0].description.as_str()), (7, "Mine."));
    let broken: Vec<_> = view.broken.iter().map(|broken| (broken.file.clone().into(), broken.line)).collect();
    assert_eq!(broken, [(own(&home, "copy/SKILL.md"), 2), (own(&home, "torn/SKILL.md"), 3)]);
    app.quit().await;
}

#[tokio::test]
async fn the_shipped_skills_name_only_tools_and_arguments_that_exist() {
    let home = Home::new();
    let app = App::open(&home);
    let Response::ReadSettings(settings) = app.execute(Command::ReadSettings {}).await else { panic!() };
    let session = app.engine.tool_session(Vec::new(), "").unwrap();
    let schemas: String = session.tools().iter().map(|tool| tool.parameters.to_string()).collect();
    let skills = request(&app, SkillsRequest::Read).await.unwrap().skills;
    assert_eq!(skills.len(), 6);
    // Only Errand's own model is given `propose_skill` and `task`, so a session lacks their arguments.
    let of_agents = ["name", "description", "instructions", "files"];
    let code = Regex::new(r"`(\w+)`").unwrap();
    for skill in skills {
        for (_, [word]) in code.captures_iter(&skill.text).map(|found| found.extract()) {
            let is_argument = schemas.contains(&format!("\"{word}\":{{")) || of_agents.contains(&word);
            assert!(is_argument || settings.tools.iter().any(|tool| tool.name == word), "{word} in {}", skill.name);
        }
    }
    app.quit().await;
}
