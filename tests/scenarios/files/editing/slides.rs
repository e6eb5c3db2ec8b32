//! Slides as HTML: what they inherit, where things stand, and that nothing in a file becomes markup.

use errand_files::slides::{Deck, render};

use super::{Parts, assert_has, deck, patch, unzip, zipped};

const LAST: &str = "ppt/slides/slide3.xml";
const FRAME: &str = r#"<a:off x="952500" y="952500"/><a:ext cx="1905000" cy="952500"/>"#;

/// The deck, with these shapes alone on its last slide.
async fn showing(shapes: &str) -> Parts {
    let mut parts = unzip(deck().await);
    patch(&mut parts, LAST, "(?s)<p:spTree>.*</p:spTree>", &format!("<p:spTree>{shapes}</p:spTree>"));
    parts
}

fn last_slide(parts: &Parts) -> String {
    render(&zipped(parts)).unwrap().slides.remove(2).html
}

fn shape(properties: &str, paragraphs: &str) -> String {
    format!("<p:sp><p:spPr><a:xfrm>{FRAME}</a:xfrm>{properties}</p:spPr><p:txBody>{paragraphs}</p:txBody></p:sp>")
}

fn paragraph(properties: &str, text: &str) -> String {
    format!("<a:p>{properties}<a:r><a:t>{text}</a:t></a:r></a:p>")
}

fn words(html: &str) -> String {
    Vec::from_iter(regex::Regex::new("<[^>]*>").unwrap().replace_all(html, " ").split_whitespace()).join(" ")
}

#[tokio::test]
async fn a_deck_from_libreoffice_has_its_text_pictures_tables_and_notes() {
    let mut parts = unzip(deck().await);
    patch(&mut parts, "ppt/presentation.xml", "<p:sldSz [^>]*>", r#"<p:sldSz cx="9144000" cy="5143500"/>"#);
    let Deck { width, height, slides } = render(&zipped(&parts)).unwrap();
    assert_eq!((width, height, slides.len()), (960, 540, 3));
    assert_eq!(words(&slides[0].html), "Offer for {{cli ent}} Größe 四半期 &lt;script&gt; مرحبا {{address}}");
    assert_has(
        &slides[0].html,
        &["left:96.00px;top:48.00px", r##"fill="#22aa55""##, r#"href="data:image/png;base64,"#],
    );
    assert_has(&slides[1].html, &[r#"<td colspan="2""#]);
    assert_eq!(slides[1].html.matches("<td").count(), 3);
    assert_eq!(Vec::from_iter(slides.iter().map(|slide| &slide.notes)), ["Thank {{client}}", "", ""]);

    patch(&mut parts, "ppt/presentation.xml", "(<p:sldId [^>]*>)(<p:sldId [^>]*>)(<p:sldId [^>]*>)", "$3$1$2");
    patch(&mut parts, LAST, "<p:sld ", r#"<p:sld show="0" "#);
    let first = render(&zipped(&parts)).unwrap().slides.remove(0);
    assert_eq!((words(&first.html).as_str(), first.hidden), ("Goodbye", true));

    assert_has(&render(&deck().await[..2000]).unwrap_err().to_string(), &["damaged"]);
    parts.remove(LAST);
    assert_has(&render(&zipped(&parts)).unwrap_err().to_string(), &["slide3.xml is missing"]);
}

#[tokio::test]
async fn placeholders_inherit_from_the_master_and_the_theme() {
    let title = |properties: &str, body: &str| {
        let kind = r#"<p:nvSpPr><p:nvPr><p:ph type="title"/></p:nvPr></p:nvSpPr>"#;
        format!("<p:sp>{kind}<p:spPr>{properties}</p:spPr><p:txBody>{body}</p:txBody></p:sp>")
    };
    let number = r#"<a:p><a:fld type="slidenum"><a:t>#</a:t></a:fld></a:p>"#;
    let mut parts =
        showing(&title("", &format!(r#"<a:bodyPr><a:normAutofit fontScale="50000"/></a:bodyPr>{number}"#))).await;
    let prompt =
        title(&format!("<a:xfrm>{FRAME}</a:xfrm>"), &format!(r#"<a:bodyPr anchor="b"/>{}"#, paragraph("", "Prompt")));
    let master = format!(
        r#"<p:cSld><p:bg><p:bgPr><a:solidFill><a:srgbClr val="102030"/></a:solidFill></p:bgPr></p:bg>
        <p:spTree>{prompt}{}</p:spTree></p:cSld><p:clrMap tx1="accent1"/>
        <p:txStyles><p:titleStyle><a:lvl1pPr algn="ctr"><a:defRPr sz="6000" b="1"><a:solidFill><a:schemeClr val="tx1">
        <a:lumMod val="60000"/><a:lumOff val="40000"/></a:schemeClr></a:solidFill><a:latin typeface="+mj-lt"/>
        </a:defRPr></a:lvl1pPr></p:titleStyle></p:txStyles></p:sldMaster>"#,
        shape("", &paragraph("", "Logo"))
    );
    patch(&mut parts, "ppt/slideMasters/slideMaster1.xml", "(?s)<p:cSld>.*", &master);
    for layout in Vec::from_iter(parts.keys().filter(|name| name.starts_with("ppt/slideLayouts/s")).cloned()) {
        patch(&mut parts, &layout, "(?s)<p:spTree>.*</p:spTree>", "<p:spTree/>");
    }
    patch(
        &mut parts,
        "ppt/theme/theme1.xml",
        "(?s)<a:accent1>.*?</a:accent1>",
        r#"<a:accent1><a:srgbClr val="4F81BD"/></a:accent1>"#,
    );
    patch(
        &mut parts,
        "ppt/theme/theme1.xml",
        r#"<a:majorFont>\s*<a:latin [^>]*>"#,
        r#"<a:majorFont><a:latin typeface="Georgia"/>"#,
    );
    let html = last_slide(&parts);
    assert_eq!(words(&html), "Logo 3");
    // PowerPoint calls this colour "Accent 1, lighter 40%".
    let font = "font-family:'Georgia',serif;font-size:40.00px;font-weight:bold;color:#95b3d7";
    assert_has(&html, &[font, "justify-content:flex-end", "text-align:center", r##"fill="#102030""##]);
    assert_eq!(html.matches("left:100.00px;top:100.00px;width:200.00px;height:100.00px").count(), 2);

    patch(&mut parts, LAST, "<p:sld ", r#"<p:sld showMasterSp="0" "#);
    assert_eq!(words(&last_slide(&parts)), "3");
}

#[tokio::test]
async fn lists_count_and_groups_scale() {
    let item = |level: u8, kind: &str, text| {
        paragraph(&format!(r#"<a:pPr lvl="{level}"><a:buAutoNum type="{kind}"/></a:pPr>"#), text)
    };
    let tick = paragraph(r#"<a:pPr rtl="1"><a:buFont typeface="Wingdings"/><a:buChar char="ü"/></a:pPr>"#, "نعم");
    let (outer, inner) = (|text| item(0, "romanUcPeriod", text), |text| item(1, "alphaLcParenR", text));
    let list = [outer("A"), inner("B"), inner("C"), outer("D"), inner("E"), tick, outer("F")].concat();
    let halved = r#"<a:chOff x="0" y="0"/><a:chExt cx="3810000" cy="1905000"/>"#;
    let group = format!(
        r#"<p:grpSp><p:grpSpPr><a:xfrm rot="5400000">{FRAME}{halved}</a:xfrm></p:grpSpPr>{}</p:grpSp>"#,
        shape("", &list)
    );
    let html = last_slide(&showing(&group).await);
    assert_eq!(words(&html), "I. A a) B b) C II. D a) E ✓ نعم I. F");
    assert_has(&html, &["rotate(90deg)", "left:50.00px;top:50.00px;width:100.00px;height:50.00px", r#"dir="rtl""#]);
}

#[tokio::test]
async fn charts_are_drawn_and_what_cannot_be_is_labelled() {
    let frame = format!(
        r#"<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr name="Sales"/></p:nvGraphicFramePr><p:xfrm>{FRAME}</p:xfrm>
        <a:graphic><a:graphicData><chart r:id="chart"/></a:graphicData></a:graphic></p:graphicFrame>"#
    );
    let mut parts = showing(&(frame + &shape(r#"<a:prstGeom prst="gear9"/>"#, &paragraph("", "Cog")))).await;
    let link = r#"<Relationship Id="chart" Type="x/chart" Target="../chart.xml"/>$0"#;
    patch(&mut parts, "ppt/slides/_rels/slide3.xml.rels", "</Relationships>", link);
    let point = |text| format!(r#"<cache><pt idx="0"><v>{text}</v></pt></cache>"#);
    let series = format!("<ser><cat>{}</cat><val>{}</val></ser>", point("North"), point("37"));
    for (kind, shown) in [
        ("barChart", "North"),
        ("lineChart", "North"),
        ("pieChart", "North 100%"),
        ("radarChart", "Chart: Sales (not shown)"),
    ] {
        let chart = format!("<chartSpace><chart><plotArea><{kind}>{series}</{kind}></plotArea></chart></chartSpace>");
        parts.insert("ppt/chart.xml".into(), chart.into());
        assert_has(&words(&last_slide(&parts)), &[shown, "Shape (not shown) Cog"]);
    }
}

#[tokio::test]
async fn no_value_in_a_file_becomes_markup_or_an_address() {
    let linked = r#"<a:p><a:r><a:rPr><a:hlinkClick r:id="far"/></a:rPr><a:t>Link</a:t></a:r></a:p>"#;
    let picture = format!(
        r#"<p:pic><p:blipFill><a:blip r:link="far"/></p:blipFill><p:spPr><a:xfrm>{FRAME}</a:xfrm></p:spPr></p:pic>"#
    );
    let mut parts = showing(&(shape("", linked) + &picture)).await;
    let link = r#"<Relationship Id="far" Type="x/image" Target="https://example.com/a.png" TargetMode="External"/>$0"#;
    patch(&mut parts, "ppt/slides/_rels/slide3.xml.rels", "</Relationships>", link);
    let html = last_slide(&parts);
    assert_eq!(words(&html), "Link Picture (not shown)");
    assert!(!html.contains("example.com") && !html.contains("href"), "{html}");

    let tags = regex::Regex::new("<[^>]*>").unwrap();
    let values =
        regex::Regex::new(r#" (typeface|val|name|x|cx|sz|w|h|algn|anchor|prst|gridSpan|marL)="[^"]*""#).unwrap();
    for odd in ["&quot;'&gt;&lt;img src=x&gt;;background:url(x)", "NaN", "-1e300", "999999999999999"] {
        let mut parts = unzip(deck().await);
        for (_, xml) in parts.iter_mut().filter(|(name, _)| name.starts_with("ppt/") && name.ends_with(".xml")) {
            *xml = values.replace_all(str::from_utf8(xml).unwrap(), format!(r#" $1="{odd}""#)).into_owned().into();
        }
        let html = String::from_iter(render(&zipped(&parts)).unwrap().slides.into_iter().map(|slide| slide.html));
        assert_has(&html, &["Goodbye"]);
        for tag in tags.find_iter(&html).map(|tag| tag.as_str()) {
            assert!(!tag.starts_with("<img") && !tag.contains("url(x)") && !tag.contains("src="), "{tag}");
        }
    }
}
