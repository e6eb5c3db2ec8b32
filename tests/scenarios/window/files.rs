//! Files in the window: attached, presented, previewed and taken away.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use errand_tests::cli::eventually;
use errand_tests::model::{Reply, ScriptedModel};
use errand_tests::window::{Desktop, Window};
use fantoccini::key::Key;
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;

use super::samples::{self, Listener, ORDERS};
use super::{ALERT, CHAT};

const PREVIEW: &str = "[aria-label='File preview']";
const FRAME: &str = "[aria-label='File preview'] iframe";
const WAITING: &str = "[aria-label=Attachments]";
const TREE: &str = "[role=tree]";
/// Of the headings and bars in the samples.
const GREEN: Rgb<u8> = Rgb([30, 112, 93]);

#[tokio::test]
async fn files_are_attached_presented_previewed_and_saved() {
    let present = Reply::call("present_file", json!({"path": "attachments/report.pdf"}));
    let model = ScriptedModel::play([present, Reply::text("Here is the report.")]).await;
    let (desktop, listener) = (Desktop::start(model.environment()), Listener::start());
    let samples = samples::write(desktop.home.folder().join("Samples"), &listener).await;
    // LibreOffice has looked for the linked image.
    listener.take_connections();
    let window = desktop.open().await;

    let outputs = choose_output_folder(&desktop, &window).await;
    attach(&desktop, &window, &samples).await;
    window.send("Show me the report").await;
    window.sees(CHAT, &format!("Copied to {}", outputs.join("report.pdf").display())).await;
    window.no_longer_sees(WAITING, "report.pdf").await;
    let threads = desktop.home.path().join("threads").read_dir().unwrap();
    let folder = threads.map(|entry| entry.unwrap().path()).find(|path| path.is_dir()).unwrap();
    for sample in samples.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(sample.path(), folder.join(sample.file_name())).unwrap();
    }

    documents(&window).await;
    tables(&window).await;
    markup(&window).await;
    pictures(&window).await;
    text(&window, &folder).await;
    assert_eq!((listener.take_connections(), desktop.opened_links().as_str()), (0, ""));

    take_away(&desktop, &window, &folder).await;
    commands(&window, &model, &folder).await;
    show(&window, "notes.md").await;
    window.click("price list").await;
    let link = format!("{}/link\n", listener.url);
    eventually("the link to open", || desktop.opened_links().ends_with(&link).then_some(())).await;
}

async fn choose_output_folder(desktop: &Desktop, window: &Window) -> PathBuf {
    let outputs = desktop.home.folder().join("Errands");
    std::fs::create_dir(&outputs).unwrap();
    window.click("Settings").await;
    window.click("Files").await;
    window.click("Choose").await;
    desktop.answer_dialog("Choose a folder", &outputs).await;
    window.holds("document.getElementById('output-folder').value").await;
    window.photograph("settings").await;
    window.click("Save").await;
    window.no_longer_sees("dialog", "Output folder").await;
    outputs
}

async fn attach(desktop: &Desktop, window: &Window, samples: &Path) {
    window.click("Attach files").await;
    desktop.answer_dialog("Attach files", &samples.join("report.pdf")).await;
    window.sees(WAITING, "report.pdf").await;

    let _source = desktop.drag_files(&[&samples.join("totals.xlsx"), samples]);
    window.sees("body", "Drop to attach").await;
    window.photograph("drop").await;
    desktop.release_mouse();
    window.sees(WAITING, "totals.xlsx").await;
    window.sees(ALERT, "Samples is a folder.").await;

    let mut screenshot = Cursor::new(Vec::new());
    RgbImage::from_pixel(400, 300, GREEN).write_to(&mut screenshot, ImageFormat::Png).unwrap();
    let _owner = desktop.paste("image/png", screenshot.get_ref());
    window.sees(WAITING, "Pasted image.png").await;

    let [fleeting, huge] = ["Größe 1.txt", "film.mp4"].map(|name| desktop.home.folder().join(name));
    std::fs::write(&fleeting, "Soon gone").unwrap();
    std::fs::File::create(&huge).unwrap().set_len(250_000_000).unwrap();
    let _owner = desktop.paste_files(&[&fleeting, &huge]);
    window.sees(WAITING, "Größe 1.txt").await;
    window.sees(ALERT, "film.mp4 is 250 MB, and the limit is 200 MB.").await;
    window.audit("attaching").await;

    let _owner = desktop.paste("UTF8_STRING", b"Plain words");
    window.holds("document.activeElement.value === 'Plain words'").await;
    std::fs::remove_file(fleeting).unwrap();
    window.press(&Key::Enter).await;
    window.sees(ALERT, "Größe 1.txt cannot be attached").await;
    window.click("Remove Größe 1.txt").await;
    window.sees(WAITING, "report.pdf").await;
    window.fill("Message", "").await;
}

async fn documents(window: &Window) {
    window.sees(".textLayer", "Supplier report").await;
    window.paints(".pdf", has_green).await;
    window.sees(PREVIEW, "Page 1 of 2").await;
    window.audit("pdf").await;
    let fitted = window.holds("document.querySelector('.page').offsetWidth").await;
    window.click("Zoom in").await;
    window.holds(&format!("document.querySelector('.page').offsetWidth > {fitted}")).await;
    window.holds("document.querySelector('.pdf').scrollTop = 1e5").await;
    window.sees(".textLayer", "The second page.").await;
    show(window, "japanese.pdf").await;
    window.sees(".textLayer", "東京").await;

    show(window, "report.docx").await;
    let shown = window.sees_in_frame(FRAME, "Größe, 東京, مرحبا").await;
    assert!(shown.starts_with("Supplier report"), "{shown}");
    window.paints(FRAME, has_green).await;
    window.audit("docx").await;
    window
        .in_frame(FRAME, async {
            window.holds("document.documentElement.scrollWidth <= innerWidth").await;
            window.click("Prices").await;
        })
        .await;

    show(window, "talk.pptx").await;
    window.sees_in_frame(FRAME, "Supplier review").await;
    window.sees_in_frame("[title='Slide 2']", "What changed").await;
    window.sees(PREVIEW, "Thank the finance team first.").await;
    window.paints(FRAME, has_green).await;
    window.audit("pptx").await;

    show(window, "cut.docx").await;
    window.sees(ALERT, "damaged").await;
    window.audit("damaged").await;
    show(window, "unknown.bin").await;
    window.sees(PREVIEW, "No preview for this kind of file").await;
    window.photograph("unsupported").await;
}

async fn tables(window: &Window) {
    window.click_on(".task .file-chip:nth-child(2)").await;
    window.sees(".sheet-title", "Spending in March").await;
    window.sees("td[data-numeric=true]", "86.25").await;
    window.audit("xlsx").await;
    window.click("Contacts").await;
    window.sees("td[data-numeric=false]", "0042").await;

    show(window, "orders.csv").await;
    window.sees(PREVIEW, "20,000 rows · 3 columns").await;
    window.sees(".sheet-title", "Orders from Zürich").await;
    window.holds("document.querySelector('.grid').scrollTop = 1e7").await;
    window.sees(".grid", &format!("{ORDERS},50")).await;
    let top_of = |place| format!("document.querySelector('{place}').getBoundingClientRect().top");
    window.holds(&format!("{} === {}", top_of(".grid thead"), top_of(".grid"))).await;
    window.holds("document.querySelectorAll('.grid tr').length < 100").await;
    window.photograph("csv").await;
}

async fn markup(window: &Window) {
    show(window, "page.html").await;
    window.sees_in_frame(FRAME, "Opening hours").await;
    window.paints(FRAME, has_green).await;
    window.audit("html").await;
    window
        .in_frame(FRAME, async {
            window.holds("origin === 'null' && !window.__TAURI_INTERNALS__").await;
            for control in ["the branches", "the map", "Search"] {
                window.click(control).await;
            }
            window.click_on("svg text").await;
        })
        .await;
    assert!(!window.sees_in_frame(FRAME, "Opening hours").await.contains("A script ran"));

    show(window, "notes.md").await;
    window.sees(".preview strong", "raised their prices").await;
    window.audit("markdown").await;
}

async fn pictures(window: &Window) {
    show(window, "chart.svg").await;
    window.paints(".picture img", has_green).await;
    window.click_on(".picture img").await;
    window.photograph("svg").await;
    window.click("Pasted image.png").await;
    window.sees(PREVIEW, "400 × 300").await;
    window.paints(".picture img", has_green).await;
    window.audit("png").await;
}

async fn text(window: &Window, folder: &Path) {
    show(window, "data.json").await;
    let pretty = "{\n  \"id\": 12345678901234567890123,\n  \"prices\": [\n    1.10,\n    {}\n  ],\n  \"note\": \"a \\\"b\\\": {c, d}\"\n}";
    window.sees(".code p", pretty).await;
    window.audit("json").await;
    show(window, "cut.json").await;
    window.sees(PREVIEW, "not valid JSON").await;
    window.sees(".code", "[1.10,").await;

    show(window, "long.log").await;
    window.sees(PREVIEW, "100,000 lines").await;
    window.holds("(document.querySelector('.code').scrollTop = 1e7) && document.querySelector('[data-number=\"100000\"]') !== null").await;
    window.holds("document.querySelectorAll('.code p').length < 1000").await;
    window.photograph("text").await;

    window.press(&format!("{}e", Key::Control)).await;
    window.sees(TREE, "Pasted image.png").await;
    window.press(&format!("{}{}", Key::Home, Key::Left)).await;
    window.no_longer_sees(TREE, "Pasted image.png").await;
    std::fs::write(folder.join("zero.txt"), "").unwrap();
    window.sees(TREE, "zero.txt").await;
    window.press(&Key::Right).await;
    window.audit("explorer").await;
    window.press(&Key::End).await;
    window.press(&Key::Enter).await;
    window.sees(PREVIEW, "This file is empty").await;
    std::fs::write(folder.join("zero.txt"), "Written since").unwrap();
    window.sees(PREVIEW, "Written since").await;

    show(window, "sum.py").await;
    window.sees(".hljs-keyword", "return").await;
    window.photograph("code").await;
}

async fn take_away(desktop: &Desktop, window: &Window, folder: &Path) {
    for (name, why) in
        [("sum.py", "could run"), ("page.html", "could run"), ("disguised.pdf", "not what its name says")]
    {
        show(window, name).await;
        window.click_on(".preview > header [aria-label=Open]").await;
        window.sees(ALERT, &format!("Errand does not open {name}, because")).await;
        window.sees(ALERT, why).await;
    }
    window.photograph("refused").await;
    window.click("Hide the file preview").await;
    window.photograph("card").await;

    let (report, saved) = (folder.join("attachments/report.pdf"), desktop.home.folder().join("Kept.pdf"));
    window.click("Save as").await;
    desktop.answer_dialog("Save as", &saved).await;
    let bytes = std::fs::read(&report).unwrap();
    eventually("the copy", || std::fs::read(&saved).ok().filter(|copy| *copy == bytes)).await;

    let mut opened = String::new();
    for (button, place) in [("Open", report), ("Show in folder", folder.join("attachments"))] {
        window.click(button).await;
        opened += &format!("{}\n", place.display());
        eventually(button, || (desktop.opened_links() == opened).then_some(())).await;
    }
}

async fn commands(window: &Window, model: &ScriptedModel, folder: &Path) {
    let command = "seq 500; until [ -e go ]; do sleep 0.1; done";
    model.push(Reply::call("shell", json!({"command": command})));
    model.push(Reply::call("shell", json!({"command": "pip install --target packages \\\n  openpyxl"})));
    model.push(Reply::text("I left it out."));
    window.send("Count, then install").await;
    window.sees(".live-output", "499\n500").await;
    window.holds("document.querySelector('.live-output').scrollTop > 1000").await;
    window.audit("output").await;
    std::fs::write(folder.join("go"), "").unwrap();
    window.sees(".approval-command", "packages \\\n  openpyxl").await;
    window.no_longer_sees(".live-output", "500").await;
    window.audit("approval").await;
    window.click("Deny").await;
    window.sees(CHAT, "I left it out.").await;
}

async fn show(window: &Window, path: &str) {
    window.holds("dispatchEvent(new KeyboardEvent('keydown', {key: 'e', ctrlKey: true}))").await;
    window.click_on(&format!("[role=treeitem][title={path:?}]")).await;
    window.sees(".preview h2", path).await;
}

fn has_green(picture: &RgbImage) -> bool {
    picture.pixels().any(|pixel| *pixel == GREEN)
}
