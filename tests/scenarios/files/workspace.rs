//! The thread's folder: its bounds, its plain files, attachments and presented files.

use std::os::unix::fs::symlink;

use errand_protocol::{Attachment, Command, ErrorCode, MessageOptions, Response};
use errand_tests::cli::Home;
use errand_tests::model::Reply;
use errand_tests::site::Site;
use serde_json::json;

use crate::harness::{App, Bench, evaluate, navigate, stage};

fn read(path: impl AsRef<std::path::Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

#[tokio::test]
async fn files_are_written_edited_and_listed() {
    let bench = Bench::open().await;
    bench.done("write_file", json!({"path": "notes/Größe.md", "content": "one\ntwo\ntwo\n"})).await;
    bench.put("list.CSV", "a\r\nb\r\n");
    bench.put("node_modules/left/index.csv", "");
    let edit = |old: &str, all: bool| json!({"path": "./notes/Größe.md", "old": old, "new": "2", "all": all});
    assert!(bench.refused("edit_file", edit("two", false)).await.contains("2 times"));
    assert!(bench.refused("edit_file", edit("three", false)).await.contains("is not in"));
    bench.done("edit_file", edit("two", true)).await;
    bench.done("edit_file", json!({"path": bench.folder.join("list.CSV"), "old": "a\nb", "new": "a\nc"})).await;

    assert_eq!(read(bench.folder.join("notes/Größe.md")), "one\n2\n2\n");
    assert_eq!(read(bench.folder.join("list.CSV")), "a\r\nc\r\n");
    assert_eq!(bench.done("list_files", json!({})).await, "list.CSV (6 bytes)\nnotes/Größe.md (8 bytes)");
    assert_eq!(bench.done("list_files", json!({"pattern": "*.csv"})).await, "list.CSV (6 bytes)");
    assert_eq!(bench.done("list_files", json!({"pattern": "**/*.md"})).await, "notes/Größe.md (8 bytes)");
    assert!(bench.refused("write_file", json!({"path": "a.docx", "content": "# A"})).await.contains("create_document"));
    assert!(bench.refused("write_file", json!({"path": "notes", "content": ""})).await.contains("is a folder"));
    bench.close().await;
}

#[tokio::test]
async fn no_path_or_link_leads_out_of_the_folder() {
    let bench = Bench::open().await;
    let outside = bench.home.folder().join("outside");
    std::fs::create_dir(&outside).unwrap();
    std::fs::write(outside.join("decoy.txt"), "decoy").unwrap();
    symlink(&outside, bench.folder.join("door")).unwrap();
    symlink("../../../outside", bench.folder.join("downloads")).unwrap();
    symlink(outside.join("decoy.txt"), bench.folder.join("link.txt")).unwrap();

    let absolute = outside.join("decoy.txt").display().to_string();
    for path in ["../../../outside/decoy.txt", "a/../../../../outside/decoy.txt", &absolute, "door/decoy.txt"] {
        for (tool, arguments) in [
            ("write_file", json!({"path": path, "content": "x"})),
            ("edit_file", json!({"path": path, "old": "decoy", "new": "x"})),
            ("present_file", json!({"path": path})),
            ("list_files", json!({"path": path})),
        ] {
            assert!(bench.refused(tool, arguments).await.contains("outside the folders"), "{tool} {path}");
        }
    }
    assert!(bench.refused("present_file", json!({"path": "link.txt"})).await.contains("outside the folders"));
    assert_eq!(bench.done("list_files", json!({})).await, "No files.");
    bench.done("write_file", json!({"path": "link.txt", "content": "replaces the link"})).await;
    let site = Site::start().await;
    let fetched = bench.call("browser_navigate", json!({"url": site.url("attachment/planted.txt")})).await;
    assert!(!fetched.output.text.contains("Downloaded"), "{}", fetched.output.text);

    assert_eq!(read(outside.join("decoy.txt")), "decoy");
    assert_eq!(outside.read_dir().unwrap().count(), 1);
    bench.close().await;
}

#[tokio::test]
async fn a_large_result_goes_to_a_file() {
    let site = Site::start().await;
    let url = site.page("plain", "<p>Plain</p>");
    let (home, model) = stage([navigate(&url), evaluate("() => 'ab'.repeat(50000) + 'END'"), Reply::text("Ok.")]).await;
    let finished = home.run(&["run", "--json", "--approve", "all", &url]).await.expect_code(0).last_event();

    let result = model.requests()[2].last_result();
    let path = regex::Regex::new(r"results/[\w-]+\.txt").unwrap().find(&result).expect(&result).as_str();
    let whole = read(home.path().join("threads").join(finished["thread"].as_str().unwrap()).join(path));
    assert!(result.len() < 4_300 && whole.len() > 100_000 && whole.contains("abEND"));
}

#[tokio::test]
async fn an_attachment_is_copied_in_uploaded_and_presented() {
    let site = Site::start().await;
    let url = site.page("form", "<label>CV <input type=file onchange='this.files[0].text().then(done)'></label>");
    let upload = Reply::with(|request| {
        Reply::call("browser_file_upload", json!({"paths": ["attachments/cv (2).txt"], "target": request.ref_of("CV")}))
    });
    let present = || Reply::call("present_file", json!({"path": "attachments/cv.txt"}));
    let (home, model) = stage([navigate(&url), upload, present(), present(), Reply::text("Sent.")]).await;
    let (old, outputs) = (home.folder().join("old"), home.folder().join("Outputs"));
    for (folder, text) in [(home.folder(), "new"), (&old, "old"), (&outputs, "theirs")] {
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(folder.join("cv.txt"), text).unwrap();
    }
    home.change_settings(|settings| settings.output_folder = Some(outputs.display().to_string()));
    let arguments = ["run", "--json", "--approve", "all", "--attach", "cv.txt", "--attach", "old/cv.txt", &url];
    let finished = home.run(&arguments).await.expect_code(0).last_event();

    assert!(model.requests()[0].last_text().contains("(Attached: \"attachments/cv (2).txt\", 3 bytes)"));
    assert_eq!(site.take_reported().await, ["old"]);
    let [file] = &finished["files"].as_array().unwrap()[..] else { panic!("{finished}") };
    assert_eq!(read(file.as_str().unwrap()), "new");
    assert_eq!([read(outputs.join("cv.txt")), read(outputs.join("cv (2).txt"))], ["theirs", "new"]);
    assert_eq!(outputs.read_dir().unwrap().count(), 2, "presenting it again makes no second copy");
}

#[tokio::test]
async fn a_bad_attachment_stops_the_message_and_leaves_nothing() {
    let home = Home::new();
    std::fs::write(home.folder().join("good.txt"), "good").unwrap();
    std::fs::File::create(home.folder().join("huge.bin")).unwrap().set_len(200_100_000).unwrap();
    for (name, cause) in [("nowhere.txt", "No such file"), (".", "is a folder"), ("huge.bin", "the limit is 200 MB")] {
        let refused = home.run(&["run", "--attach", "good.txt", "--attach", name, "Read it"]).await.expect_code(2);
        assert!(refused.stderr.contains(cause), "{}", refused.stderr);
    }
    assert_eq!(home.path().join("threads").read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn a_pasted_file_cannot_choose_its_folder() {
    let (home, _model) = stage([Reply::text("Seen.")]).await;
    let app = App::open(&home);
    let send = |base64: &str| Command::SendMessage {
        thread: None,
        text: "Look".into(),
        options: MessageOptions {
            attachments: vec![Attachment::Bytes { name: "../../x.txt".into(), base64: base64.into() }],
            ..Default::default()
        },
    };
    assert_eq!(app.refusal(send("not Base64")).await.code, ErrorCode::InvalidInput);
    let Response::SendMessage(thread) = app.execute(send("aGk=")).await else { panic!() };
    app.done(&thread).await;

    let Response::ListFiles(files) = app.execute(Command::ListFiles { thread }).await else { panic!() };
    assert_eq!(
        Vec::from_iter(files.iter().map(|file| (file.path.as_str(), file.size))),
        [("attachments/_.._x.txt", 2)]
    );
    app.quit().await;
}
