//! Importing, editing and deleting skills.

use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;
use std::path::Path;

use errand_protocol::{Error, SkillSource, SkillsRequest, SkillsView};
use errand_tests::cli::Home;
use zip::write::SimpleFileOptions;

use super::{own, put, request, shared, skill_text};
use crate::harness::App;
use crate::servers::has;

async fn import(app: &App, path: &Path, replace: bool) -> Result<SkillsView, Error> {
    request(app, SkillsRequest::Import { path: path.display().to_string(), replace }).await
}

fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in files {
        zip.start_file(*path, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[tokio::test]
async fn a_folder_a_file_or_a_zip_is_imported_without_what_lies_around_it() {
    let home = Home::new();
    let (app, text, downloads) = (App::open(&home), skill_text("bills", "Pays."), home.folder().join("Downloads"));
    let zip = zip_of(&[
        ("top/bills/Skill.md", &text),
        ("top/bills/a/z.txt", ""),
        ("top/README", ""),
        ("__MACOSX/SKILL.md", ""),
    ]);
    put(downloads.join("bills.skill"), zip);
    for path in ["SKILL.md", "bills/SKILL.md", "bills/a/b.txt", "bills/.env"] {
        put(downloads.join(path), &text);
    }
    symlink(downloads.join("bills.skill"), downloads.join("bills/link")).unwrap();
    let sources: [(_, &[&str]); 4] =
        [("bills", &["a/b.txt"]), ("SKILL.md", &[]), ("bills/SKILL.md", &["a/b.txt"]), ("bills.skill", &["a/z.txt"])];
    for (path, files) in sources {
        let view = import(&app, &downloads.join(path), true).await.unwrap();
        assert_eq!(view.skills[0].files, files, "{path}");
        assert!(view.skills[0].text == text && view.skills.len() == 7 && !own(&home, "bills/.env").exists());
    }
    let view = import(&app, &downloads.join("bills"), false).await.unwrap();
    assert_eq!((view.taken.as_deref(), &view.skills[0].files[0][..]), (Some("bills"), "a/z.txt"));

    for (zip, words) in [
        (zip_of(&[("SKILL.md", &text), ("../../escaped", "")]), "would land outside"),
        (zip_of(&[("SKILL.md", &text), ("large", &"0".repeat(21 << 20))]), "over the limit"),
        (zip_of(&[("a/SKILL.md", &text), ("b/SKILL.md", &text)]), "holds 2 skills"),
        (zip_of(&[("README", "")]), "no SKILL.md"),
        (zip_of(&[("SKILL.md", "---\nname: bills\n---")]), "line 1: The front matter has no description"),
        (zip_of(&[("SKILL.md", &text)])[..50].to_vec(), "cannot be read"),
    ] {
        put(downloads.join("bad.zip"), zip);
        has(&import(&app, &downloads.join("bad.zip"), true).await.unwrap_err().cause, words);
    }
    assert!(own(&home, "bills/a/z.txt").exists() && own(&home, "").read_dir().unwrap().count() == 1);
    app.quit().await;
}

#[tokio::test]
async fn only_the_persons_own_skills_are_changed_in_place_or_deleted() {
    let home = Home::new();
    let (theirs, original) = (shared(&home, "bills/SKILL.md"), skill_text("bills", "Shared."));
    put(&theirs, &original);
    put(shared(&home, "bills/rates.csv"), "1");
    let app = App::open(&home);
    let save = async |id: &str, text| request(&app, SkillsRequest::Save { id: Some(id.into()), text }).await;
    let delete = async |id: &str| request(&app, SkillsRequest::Delete { id: id.into() }).await;

    has(&delete(theirs.to_str().unwrap()).await.unwrap_err().cause, "only the skills in its own folder");
    let copy = save(theirs.to_str().unwrap(), skill_text("bills", "Mine.")).await.unwrap().skills.remove(0);
    assert_eq!((copy.source, copy.files), (SkillSource::Own, vec!["rates.csv".to_owned()]));
    let pdf = save("pdf", skill_text("pdf", "Mine.")).await.unwrap().skills.remove(1);
    assert_eq!(pdf.hides, Some(SkillSource::Shipped));

    has(&save(&copy.id, skill_text("pdf", "A clash.")).await.unwrap_err().cause, "already have a skill named pdf");
    has(&save(&copy.id, "No front matter".into()).await.unwrap_err().cause, "line 1");
    let renamed = save(&copy.id, skill_text("invoices", "Renamed.")).await.unwrap().skills.remove(0);
    assert_eq!((renamed.name.as_str(), renamed.files.len()), ("invoices", 1));
    has(&delete(home.path().join("errand.db").to_str().unwrap()).await.unwrap_err().cause, "no longer there");

    delete(&renamed.id).await.unwrap();
    let left = delete(&pdf.id).await.unwrap().skills;
    assert!(left.len() == 7 && left.iter().all(|skill| skill.source != SkillSource::Own));
    assert_eq!(std::fs::read_to_string(theirs).unwrap(), original);
    app.quit().await;
}
