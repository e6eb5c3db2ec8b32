//! Uploads and downloads.

use std::fs;

use serde_json::json;

use super::visit::{Visit, file_in, says};

#[tokio::test]
async fn only_files_under_the_working_directory_are_uploaded() {
    let mut visit = Visit::start().await;
    let (inside, outside) = (visit.mcp.home.folder().to_owned(), tempfile::tempdir().unwrap());
    let decoy = outside.path().join("decoy.txt");
    fs::write(&decoy, "decoy").unwrap();
    fs::write(inside.join("receipt.txt"), "receipt").unwrap();
    std::os::unix::fs::symlink(&decoy, inside.join("link.txt")).unwrap();
    std::os::unix::fs::symlink(outside.path(), inside.join("linked")).unwrap();
    let climbing = format!("../{}/decoy.txt", outside.path().file_name().unwrap().display());

    visit.show("<input type=file aria-label=Receipt onchange='files[0].text().then(done)'>").await;
    says(&visit.click("input").await, &["chooser", "browser_file_upload"]);
    for path in [decoy.to_str().unwrap(), "link.txt", "linked/decoy.txt", &climbing] {
        says(&visit.refused("file_upload", json!({"paths": [path]})).await, &["outside"]);
    }
    says(&visit.refused("file_upload", json!({"paths": ["absent.txt"]})).await, &["absent.txt"]);
    says(&visit.ok("file_upload", json!({"paths": ["receipt.txt"]})).await, &["Attached receipt.txt"]);
    assert_eq!(visit.site.take_reported().await, ["receipt"]);
    says(&visit.refused("file_upload", json!({"paths": ["receipt.txt"]})).await, &["chooser"]);
}

#[tokio::test]
async fn a_download_is_reported_by_its_cause_and_replaces_no_file() {
    let mut visit = Visit::start().await;
    visit
        .show(
            "<a id=here href=/attachment/march.csv>Here</a> <a id=tab href=/attachment/april.csv target=_blank>Tab</a>
            <form method=post action=/attachment/may.csv?ms=300><button>Export</button></form>",
        )
        .await;
    let mut answers = Vec::new();
    for target in ["#here", "#here", "#tab", "button"] {
        answers.push(visit.click(target).await);
    }
    answers.push(visit.open("attachment/june.csv").await);

    for (answer, name) in answers.iter().zip(["march.csv", "march (2).csv", "april.csv", "may.csv", "june.csv"]) {
        let file = file_in(answer);
        assert!(file.starts_with(visit.mcp.home.path()) && file.ends_with(name), "{answer}");
        assert_eq!(fs::read_to_string(file).unwrap(), "month,total\nMarch,41.20\n");
    }
    let tabs = visit.ok("tabs", json!({"action": "list"})).await;
    assert_eq!(tabs, "0: Shop · http://shop.localhost:PORT/page (current)");
}
