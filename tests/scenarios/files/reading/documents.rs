//! Word documents, presentations and saved pages.

use errand_files::read;
use expect_test::expect;

use super::{office_file, relationships, saved, text_of};

#[tokio::test]
async fn a_word_document_keeps_its_structure_with_changes_accepted() {
    let styles = "<office:styles><style:style style:name='Heading_20_1' style:display-name='Heading 1' \
        style:family='paragraph' style:default-outline-level='1'/></office:styles>\
        <office:automatic-styles><style:page-layout style:name='page'/>\
        <style:style style:name='unseen' style:family='text'><style:text-properties text:display='none'/></style:style>\
        <text:list-style style:name='steps'>\
        <text:list-level-style-number text:level='1' style:num-format='1' style:num-suffix='.'/>\
        <text:list-level-style-number text:level='2' style:num-format='a' style:num-prefix='(' style:num-suffix=')'/>\
        </text:list-style></office:automatic-styles><office:master-styles>\
        <style:master-page style:name='Standard' style:page-layout-name='page'>\
        <style:header><text:p>Confidential</text:p></style:header></style:master-page></office:master-styles>";
    let by =
        "<office:change-info><dc:creator>Buyer</dc:creator><dc:date>2024-01-05T10:00:00</dc:date></office:change-info>";
    let cell = |text| format!("<table:table-cell><text:p>{text}</text:p></table:table-cell>");
    let body = format!(
        "<text:tracked-changes><text:changed-region text:id='out'><text:deletion>{by}<text:p>sixty</text:p>\
         </text:deletion></text:changed-region><text:changed-region text:id='in'><text:insertion>{by}</text:insertion>\
         </text:changed-region></text:tracked-changes>\
         <text:h text:style-name='Heading_20_1' text:outline-level='1'>Café 東京 مرحبا</text:h>\
         <text:p>Pay in <text:change text:change-id='out'/><text:change-start text:change-id='in'/>thirty\
         <text:change-end text:change-id='in'/> days<text:note text:note-class='footnote'><text:note-body>\
         <text:p>Working days.</text:p></text:note-body></text:note>, as in \
         <text:a xlink:href='https://shop.example/terms'>the terms</text:a>.\
         <text:span text:style-name='unseen'>Hidden.</text:span></text:p>\
         <text:list text:style-name='steps'><text:list-item><text:p>Order</text:p><text:list><text:list-item>\
         <text:p>By post</text:p></text:list-item></text:list></text:list-item>\
         <text:list-item><text:p>Pay</text:p></text:list-item></text:list>\
         <table:table><table:table-column table:number-columns-repeated='2'/>\
         <table:table-row>{}{}</table:table-row><table:table-row>{}{}</table:table-row></table:table>\
         <text:p># of boxes<draw:frame text:anchor-type='paragraph' svg:width='4cm' svg:height='2cm'><draw:text-box>\
         <text:p>In a box</text:p></draw:text-box></draw:frame></text:p>",
        cell("Item"),
        cell("Price"),
        cell("Tea | green"),
        cell("4.20"),
    );
    let folder = tempfile::tempdir().unwrap();
    expect![[r#"
        Header: Confidential

        # Café 東京 مرحبا

        Pay in thirty days[^2], as in [the terms](https://shop.example/terms).

        1. Order
          (a) By post
        2. Pay

        | Item | Price |
        |---|---|
        | Tea \| green | 4.20 |

        \# of boxes

        In a box

        [^2]: Working days."#]]
    .assert_eq(&text_of(&saved(folder.path(), "text", styles, &body, "docx").await));
}

#[tokio::test]
async fn a_presentation_reads_slide_by_slide_with_tables_and_notes() {
    let frame = |class: &str, y: u8, content: &str| {
        format!(
            "<draw:frame {class} svg:x='1cm' svg:y='{y}cm' svg:width='20cm' svg:height='3cm'>{content}</draw:frame>"
        )
    };
    let text = |class: &str, y, content: &str| {
        let class = format!("presentation:class='{class}' presentation:style-name='placed'");
        frame(&class, y, &format!("<draw:text-box>{content}</draw:text-box>"))
    };
    let row = |a, b| {
        let cells = [a, b].map(|text| format!("<table:table-cell><text:p>{text}</text:p></table:table-cell>"));
        format!("<table:table-row>{}</table:table-row>", cells.concat())
    };
    let table = format!(
        "<table:table><table:table-column/><table:table-column/>{}{}</table:table>",
        row("City", "Sales"),
        row("東京", "12")
    );
    let body = format!(
        "<draw:page>{}{}<presentation:notes>{}</presentation:notes></draw:page><draw:page>{}{}</draw:page>",
        text("title", 1, "<text:p>Résumé</text:p>"),
        text("outline", 5, "<text:list><text:list-item><text:p>Sales rose</text:p></text:list-item></text:list>"),
        text("notes", 9, "<text:p>Speak slowly.</text:p>"),
        text("title", 1, "<text:p>Figures</text:p>"),
        frame("", 5, &table),
    );
    let styles = "<office:automatic-styles><style:style style:name='placed' style:family='presentation'/></office:automatic-styles>";
    let folder = tempfile::tempdir().unwrap();
    expect![[r#"
        ## Slide 1: Résumé

        - Sales rose

        Notes: Speak slowly.

        ## Slide 2: Figures

        | City | Sales |
        |---|---|
        | 東京 | 12 |"#]]
    .assert_eq(&text_of(&saved(folder.path(), "presentation", styles, &body, "pptx").await));
}

#[test]
fn slides_follow_the_show_and_charts_give_their_data() {
    let slide = |shapes: &str| format!("<sld xmlns:r='r' show='0'><cSld><spTree>{shapes}</spTree></cSld></sld>");
    let points = |a, b| format!("<pt idx='0'><v>{a}</v></pt><pt idx='1'><v>{b}</v></pt>");
    let chart = format!(
        "<chartSpace><chart><title><t>Sales</t></title><ser><tx><v>2024</v></tx><cat>{}</cat><val>{}</val></ser></chart></chartSpace>",
        points("North", "South"),
        points("4", "7.5")
    );
    let file = office_file(&[
        (
            "ppt/show.xml",
            "<presentation xmlns:r='r'><sldIdLst><sldId id='1' r:id='b'/><sldId id='2' r:id='a'/></sldIdLst></presentation>",
        ),
        (
            "ppt/_rels/show.xml.rels",
            &relationships(&[("a", "slide", "slides/1.xml"), ("b", "slide", "/ppt/slides/2.xml")]),
        ),
        ("ppt/slides/1.xml", &slide("<graphicFrame><chart r:id='c'/></graphicFrame>")),
        ("ppt/slides/2.xml", &slide("<grpSp><sp><txBody><p><r><t>First</t></r></p></txBody></sp></grpSp>")),
        ("ppt/slides/_rels/1.xml.rels", &relationships(&[("c", "chart", "../chart.xml")])),
        ("ppt/chart.xml", &chart),
    ]);
    expect![[r#"
        ## Slide 1 (hidden)

        First

        ## Slide 2 (hidden)

        Chart: Sales

        |  | 2024 |
        |---|---|
        | North | 4 |
        | South | 7.5 |"#]]
    .assert_eq(&read::text("DECK.PPTX", &file).unwrap());
}

#[test]
fn a_page_loses_its_scripts_and_hidden_text() {
    let page = "<title>Tab</title><style>.aside, #x { display: none } @media print { .screen { display: none } }\
        .tab { display: none } .tab.open { display: block }</style>\
        <script>unseen()</script><div style='font-size: 0'><h1 class='tab open' style='font-size: 2rem'>Prices</h1></div>\
        <p style='font-size: 0'>unseen<p class=screen>Shown <a href='https://shop.example/'>here</a>.\
        <span hidden>unseen</span><b style='DISPLAY : none !important'>unseen</b><i class='wide aside'>unseen</i>\
        <img alt=Logo src='data:image/png;base64,AAAA'><table><tr><td colspan=2>Item<td>Price<tr hidden><td>unseen\
        <tr><td rowspan=2>Tea<td>Green<td>4.20<tr><td>Black<td>3.90</table>";
    expect![[r#"
        # Prices

        Shown [here](https://shop.example/).[image: Logo]

        | Item |  | Price |
        |---|---|---|
        | Tea | Green | 4.20 |
        |  | Black | 3.90 |"#]]
    .assert_eq(&read::text("saved.HTM", page.as_bytes()).unwrap());
}
