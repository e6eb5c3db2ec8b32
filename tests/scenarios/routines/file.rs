//! A routine's file as people edit it and send it to each other.

use errand_protocol::{Command, Response, RoutineInfo, RoutinesRequest};
use errand_tests::cli::Home;
use serde_json::json;

use crate::harness::App;

const SOUND: &str = r#"{"format": 1, "steps": [{"do": "open", "url": "https://shop.example/größe"}]}"#;

fn import(home: &Home, bytes: impl AsRef<[u8]>, name: &str) -> Command {
    let path = home.folder().join("sent.json");
    std::fs::write(&path, bytes).unwrap();
    let request = RoutinesRequest::Import { path: path.display().to_string(), name: Some(name.into()), replace: true };
    Command::Routines { request }
}

async fn routines(app: &App, command: Command) -> Vec<RoutineInfo> {
    let Response::Routines(view) = app.execute(command).await else { panic!() };
    view.routines
}

#[tokio::test]
async fn a_file_with_a_fault_is_refused_by_its_cause_and_replaces_nothing() {
    let home = Home::new();
    let app = App::open(&home);
    let kept = routines(&app, import(&home, SOUND, "Sizes")).await;
    let with = |step| json!({"format": 1, "parameters": [{"name": "q", "default": ""}], "steps": [step]}).to_string();
    let faults = [
        (SOUND[..30].to_owned(), "not valid JSON"),
        ("[]".to_owned(), "no \"format\" number"),
        (SOUND.replace('1', "2"), "which a newer Errand wrote"),
        (SOUND.replace("url", "uri"), "In step 1: unknown field `uri`"),
        (with(json!({"do": "dance"})), "unknown variant `dance`"),
        (with(json!({"do": "open", "url": "file:///etc/passwd"})), "must start with http"),
        (with(json!({"do": "open", "url": "https://{q}/"})), "a host with no parameter"),
        (with(json!({"do": "open", "url": "https://shop.example/{r}"})), "{r} is neither a parameter"),
        (with(json!({"do": "click", "target": {"role": "link", "in_row": true}})), "only inside “each”"),
        (with(json!({"do": "model", "task": "a".repeat(2_000_000)})), "2 MB at most"),
    ];
    for (text, cause) in faults {
        let refusal = app.refusal(import(&home, text, "Sizes")).await;
        assert!(refusal.cause.contains(cause), "{refusal:?}");
    }
    assert!(app.refusal(import(&home, SOUND, "../Sizes")).await.cause.contains("cannot be a routine's name"));
    let read = || Command::Routines { request: RoutinesRequest::Read };
    assert_eq!(routines(&app, read()).await, kept);

    std::fs::write(&kept[0].path, "{").unwrap();
    let spoilt = routines(&app, read()).await.remove(0);
    assert!(spoilt.text == "{" && spoilt.fault.unwrap().cause.contains("not valid JSON"));
    app.quit().await;
}

#[tokio::test]
async fn a_file_from_notepad_is_the_same_routine_and_chooses_none_of_the_persons_files() {
    let home = Home::new();
    let app = App::open(&home);
    let plain = routines(&app, import(&home, SOUND, "Sizes")).await;
    let marked = format!("\u{feff}{SOUND}\r\n");
    for bytes in [marked.clone().into_bytes(), marked.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        assert_eq!(routines(&app, import(&home, bytes, "Sizes")).await, plain);
    }
    let parameters = json!([{"name": "file", "default": "/etc/hostname", "file": true}]);
    let uploads = json!({"format": 1, "parameters": parameters, "steps": [{"do": "upload", "files": ["{file}"]}]});
    let imported = routines(&app, import(&home, uploads.to_string(), "Sizes")).await.remove(0);
    assert_eq!(imported.outline.parameters[0].default, "");
    app.quit().await;
}
