//! `read_file` and `search_files`, as a model meets them.

use std::io::Cursor;

use errand_tests::model::Reply;
use expect_test::expect;
use image::{ImageEncoder, ImageFormat, Rgba, RgbaImage};
use serde_json::json;

use super::{office_file, says};
use crate::harness::{App, Bench, outcomes, stage};

#[tokio::test]
async fn a_long_file_comes_in_parts_that_lose_nothing() {
    let bench = Bench::open().await;
    let chapters = (1..=12).map(|chapter| format!("# Chapter {chapter}\n\n{}\n\n", "word ".repeat(500)));
    bench.put("book.md", chapters.collect::<String>());
    let first = bench.call("read_file", json!({"path": "book.md"})).await.output;
    assert!(first.untrusted);
    says(&first.text, &["book.md · part 1 of 4", "\n2: Chapter 4; Chapter 5", "(continues in part 2)"]);
    says(&bench.done("read_file", json!({"path": "book.md", "section": "chapter 12"})).await, &["”\n\n# Chapter 12"]);
    says(&bench.refused("read_file", json!({"path": "book.md", "part": 5})).await, &["4 parts"]);
    bench.put("book.md", "Rewritten");
    assert_eq!(bench.done("read_file", json!({"path": "book.md"})).await, "book.md\n\nRewritten");

    let minified = json!(Vec::from_iter((0..1200).map(|id| json!({"id": id, "é": "語"})))).to_string();
    bench.put("one-line.json", &minified);
    let mut joined = String::new();
    for part in 1..=3 {
        joined += bench.done("read_file", json!({"path": "one-line.json", "part": part})).await.lines().nth(2).unwrap();
    }
    assert_eq!(joined, minified);

    bench.put("long.csv", (0..2000).fold("id,name\n".to_owned(), |rows, id| rows + &format!("{id},item {id}\n")));
    let from_row = bench.done("read_file", json!({"path": "long.csv", "section": "item 1500"})).await;
    says(&from_row, &["| id | name |\n|---|---|\n| 1500 | item 1500 |"]);
    bench.close().await;
}

#[tokio::test]
async fn an_image_goes_upright_and_small_to_a_model_that_can_see() {
    let wide = RgbaImage::from_fn(2000, 100, |x, _| Rgba([0, 0, 0, if x < 1000 { 255 } else { 0 }]));
    let mut png = Vec::new();
    let mut encoder = image::codecs::png::PngEncoder::new(&mut png);
    // One tag, which says to turn the picture a quarter clockwise.
    encoder.set_exif_metadata(b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0".to_vec()).unwrap();
    wide.write_with_encoder(encoder).unwrap();
    let mut vast = Cursor::new(Vec::new());
    RgbaImage::new(1, 1).write_to(&mut vast, ImageFormat::Bmp).unwrap();
    vast.get_mut()[18..26].copy_from_slice(&[20_000_u32.to_le_bytes(); 2].concat());

    let bench = Bench::open().await;
    bench.put("photo.txt", &png);
    let jpeg = bench.call("read_file", json!({"path": "photo.txt"})).await.output.image.unwrap();
    let seen = image::load_from_memory_with_format(&jpeg, ImageFormat::Jpeg).unwrap().into_luma8();
    assert_eq!(seen.dimensions(), (78, 1568));
    assert!(seen.get_pixel(9, 9).0[0] < 9 && seen.get_pixel(9, 1500).0[0] > 246);
    bench.put("vast.bmp", vast.get_ref());
    says(&bench.refused("read_file", json!({"path": "vast.bmp"})).await, &["megapixels"]);
    bench.close().await;
}

#[tokio::test]
async fn only_a_model_with_vision_is_sent_the_image_and_any_other_is_told() {
    for vision in [true, false] {
        let (home, model) =
            stage([Reply::text("Ready."), Reply::call("read_file", json!({"path": "dot.png"})), Reply::text("Done.")])
                .await;
        home.change_settings(|settings| settings.model.vision = vision);
        let app = App::open(&home);
        let thread = app.complete("Wait for a file").await;
        RgbaImage::new(8, 8).save(home.store().folder(&thread).join("dot.png")).unwrap();
        app.say(&thread, "Look at it").await;
        let told = app.until(&thread, |log| (!outcomes(log).is_empty()).then(|| format!("{log:?}"))).await;
        app.done(&thread).await;
        assert_eq!(told.contains("cannot see images"), !vision);
        assert_eq!(model.requests().iter().any(|request| !request.images().is_empty()), vision);
        app.quit().await;
    }
}

#[tokio::test]
async fn a_search_looks_inside_documents_and_names_what_it_could_not_read() {
    let bench = Bench::open().await;
    let body = "<document><p><pPr><pStyle val='Heading1'/></pPr><t>Terms</t></p><p><t>The TOTAL </t><t>(net) is due.</t></p></document>";
    bench.put("in/terms.docx", office_file(&[("word/document.xml", body)]));
    bench.put("notes.txt", "first\r\nthe total\r\n(net) again\r\n");
    bench.put("broken.pdf", "%PDF-1.4");
    bench.put("many.log", "total (net) é\n".repeat(500));
    expect![[r#"
        in/terms.docx, part 1, under “Terms”: The TOTAL (net) is due.
        many.log, part 1, line 1: total (net) é
        many.log, part 1, line 2: total (net) é
        many.log, part 1, line 3: total (net) é
        many.log, part 1, line 4: total (net) é
        many.log, part 1, line 5: total (net) é
        many.log, part 1, line 6: total (net) é
        many.log, part 1, line 7: total (net) é
        many.log, part 1, line 8: total (net) é
        (and 492 more in many.log)
        notes.txt, part 1, line 2: the total (net) again
        Not searched: broken.pdf. The PDF cannot be read: it is damaged or cut short. Get a new copy of it."#]]
    .assert_eq(&bench.done("search_files", json!({"pattern": "total (net)"})).await);

    let by_expression = json!({"pattern": r"^\(n.t\)", "regex": true, "glob": "*.TXT"});
    assert_eq!(bench.done("search_files", by_expression).await, "notes.txt, part 1, line 3: (net) again");
    assert_eq!(bench.done("search_files", json!({"pattern": "again", "path": "in"})).await, "No match in 1 file.");
    says(&bench.refused("search_files", json!({"pattern": "(", "regex": true})).await, &["unclosed group"]);
    bench.close().await;
}
