//! A PowerPoint deck. Like Word, PowerPoint refuses elements that are out of the schema's order.

mod chart;
mod master;
mod plan;

use master::{INHERITED_COLOURS, LAYOUTS, NO_INSETS, SLIDE_NUMBER};
use plan::{BODY, BODY_SIZE, CELL_MARGIN, Frame, INDENT, LEFT, Layout, Line, MOST_SLIDES, Mark, Shape, Slide};

use super::document::Document;
use super::package::{DRAWING, Links, Package, RELATIONSHIPS, emu};
use super::table::{PADDING, Side, Table};
use super::text::{BOLD, Span, Style, Text, count, escape};
use super::{Made, refused, xlsx};
use crate::Error;

const PRESENTATION: &str = "http://schemas.openxmlformats.org/presentationml/2006/main";
const MASTER: &str = "slideMasters/slideMaster1.xml";
const NOTES_MASTER: &str = "notesMasters/notesMaster1.xml";
const PLAIN_BODY: &str = "<a:bodyPr/><a:lstStyle/>";

pub(super) fn write(document: &Document) -> Result<Made, Error> {
    let slides = plan::slides(document);
    if slides.is_empty() || slides.len() > MOST_SLIDES {
        return refused(format!(
            "A deck has 1 to {MOST_SLIDES} slides, and this would not. Put long tables in an XLSX."
        ));
    }
    let mut package = Package::default();
    let theme = master::theme(document.east_asian.fonts()[0]);
    let mut layouts = Links::default();
    for (layout, number) in LAYOUTS.into_iter().zip(1..) {
        let name = format!("slideLayouts/slideLayout{number}.xml");
        layouts.add("slideLayout", &format!("../{name}"));
        let links = Links::to("slideMaster", &format!("../{MASTER}"));
        package.xml(&format!("ppt/{name}"), "presentationml.slideLayout", &master::layout(layout), links);
    }
    let mut links = Links::default();
    for (kind, name, xml, mut own, number) in [
        ("slideMaster", MASTER, master::master(), layouts, 1),
        ("notesMaster", NOTES_MASTER, master::notes_master(), Links::default(), 2),
    ] {
        links.add(kind, name);
        own.add("theme", &format!("../theme/theme{number}.xml"));
        package.xml(&format!("ppt/theme/theme{number}.xml"), "theme", &theme, Links::default());
        package.xml(&format!("ppt/{name}"), &format!("presentationml.{kind}"), &xml, own);
    }
    links.add("theme", "theme/theme1.xml");
    links.add("presProps", "presProps.xml");
    let properties = format!("<p:presentationPr xmlns:p=\"{PRESENTATION}\"/>");
    package.xml("ppt/presProps.xml", "presentationml.presProps", &properties, Links::default());
    let mut list = String::new();
    for (slide, number) in slides.iter().zip(1..) {
        let layout = format!("../slideLayouts/slideLayout{}.xml", slide.layout as usize + 1);
        let links_to_layout = Links::to("slideLayout", &layout);
        Canvas { document, package: &mut package, links: links_to_layout, layout: slide.layout }
            .write(slide, number)?;
        let id = links.add("slide", &format!("slides/slide{number}.xml"));
        list += &format!("<p:sldId id=\"{}\" r:id=\"{id}\"/>", 255 + number);
    }
    let xml = format!(
        "<p:presentation xmlns:r=\"{RELATIONSHIPS}\" xmlns:p=\"{PRESENTATION}\"><p:sldMasterIdLst>\
         <p:sldMasterId id=\"2147483648\" r:id=\"rId1\"/></p:sldMasterIdLst><p:notesMasterIdLst><p:notesMasterId r:id=\"rId2\"/>\
         </p:notesMasterIdLst><p:sldIdLst>{list}</p:sldIdLst><p:sldSz cx=\"12192000\" cy=\"6858000\"/>\
         <p:notesSz cx=\"6858000\" cy=\"9144000\"/></p:presentation>"
    );
    package.xml("ppt/presentation.xml", "presentationml.presentation.main", &xml, links);
    Ok(Made { bytes: package.finish("ppt/presentation.xml", &document.title)?, contents: count(slides.len(), "slide") })
}

/// A slide, a layout or a master.
fn part(root: &str, attributes: &str, (name, background): (&str, &str), shapes: &str, rest: &str) -> String {
    format!(
        "<p:{root} xmlns:a=\"{DRAWING}\" xmlns:r=\"{RELATIONSHIPS}\" xmlns:p=\"{PRESENTATION}\"{attributes}><p:cSld{name}>\
         {background}<p:spTree><p:nvGrpSpPr><p:cNvPr id=\"1\" name=\"\"/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>\
         {shapes}</p:spTree></p:cSld>{rest}</p:{root}>"
    )
}

/// A placeholder, or else a text box.
fn shape(id: usize, name: &str, placeholder: Option<&str>, look: &str, text: &str) -> String {
    let role = placeholder.map_or("<p:cNvSpPr txBox=\"1\"/><p:nvPr/>".to_owned(), |kind| {
        format!("<p:cNvSpPr><a:spLocks noGrp=\"1\"/></p:cNvSpPr><p:nvPr><p:ph {kind}/></p:nvPr>")
    });
    let text = if text.is_empty() { String::new() } else { format!("<p:txBody>{text}</p:txBody>") };
    format!(
        "<p:sp><p:nvSpPr><p:cNvPr id=\"{id}\" name=\"{name}\"/>{role}</p:nvSpPr><p:spPr>{look}</p:spPr>{text}</p:sp>"
    )
}

fn extent(Frame { x, y, width, height }: Frame) -> String {
    format!("<a:off x=\"{}\" y=\"{}\"/><a:ext cx=\"{}\" cy=\"{}\"/>", emu(x), emu(y), emu(width), emu(height))
}

fn placed(frame: Frame) -> String {
    format!("<a:xfrm>{}</a:xfrm><a:prstGeom prst=\"rect\"><a:avLst/></a:prstGeom>", extent(frame))
}

/// A colour of the theme, or one written as `#RRGGBB`.
fn fill(colour: &str) -> String {
    let (kind, value) = colour.strip_prefix('#').map_or(("schemeClr", colour), |value| ("srgbClr", value));
    format!("<a:solidFill><a:{kind} val=\"{value}\"/></a:solidFill>")
}

struct Canvas<'a> {
    document: &'a Document,
    package: &'a mut Package,
    links: Links,
    layout: Layout,
}

impl Canvas<'_> {
    fn write(mut self, slide: &Slide, number: usize) -> Result<(), Error> {
        let mut shapes = if slide.title.is_blank() { String::new() } else { self.title(&slide.title)? };
        let mut body = Some(self.layout.body());
        for ((frame, content), id) in slide.shapes.iter().zip(4..) {
            shapes += &match content {
                Shape::Text { lines, size } => self.text(id, *frame, lines, *size, body.take()),
                Shape::Table { table, size, rows } => {
                    let table = &self.document.tables[*table];
                    let xml = self.table(table, *size, rows);
                    self.graphic(id, "Table", table.name.as_deref().unwrap_or_default(), *frame, &xml)
                }
                Shape::Chart(at) => self.chart(id, *at, *frame)?,
                Shape::Picture(at) => self.picture(id, *at, *frame),
            };
        }
        if self.layout != Layout::Title {
            let field = PLAIN_BODY.to_owned() + &master::number_field(&number.to_string());
            shapes += &shape(3, "Slide number", Some(SLIDE_NUMBER), "", &field);
        }
        if !slide.notes.is_empty() {
            let lines =
                slide.notes.lines().map(|line| self.paragraph(&Text::new(line, &Style::default()), "", "", None, ""));
            let text = PLAIN_BODY.to_owned() + &lines.collect::<String>();
            let notes = shape(2, "Slide", Some("type=\"sldImg\""), "", "")
                + &shape(3, "Notes", Some("type=\"body\" idx=\"1\""), "", &text);
            let (name, mut links) = (
                format!("notesSlides/notesSlide{number}.xml"),
                Links::to("notesMaster", &format!("../{NOTES_MASTER}")),
            );
            links.add("slide", &format!("../slides/slide{number}.xml"));
            self.links.add("notesSlide", &format!("../{name}"));
            let xml = part("notes", "", ("", ""), &notes, INHERITED_COLOURS);
            self.package.xml(&format!("ppt/{name}"), "presentationml.notesSlide", &xml, links);
        }
        let xml = part("sld", "", ("", ""), &shapes, INHERITED_COLOURS);
        self.package.xml(&format!("ppt/slides/slide{number}.xml"), "presentationml.slide", &xml, self.links);
        Ok(())
    }

    fn title(&mut self, title: &Text) -> Result<String, Error> {
        let (kind, frame, usual) = self.layout.title();
        let fits = |size: &f64| {
            title.line_starts(frame.width / size / BOLD).len() as f64 * plan::leading(title) * size <= frame.height
        };
        let Some(size) = (14..=usual as u32).rev().map(f64::from).find(fits) else {
            return refused(format!(
                "The heading \"{:.40}\"… is too long for a slide's title. Shorten it.",
                title.plain()
            ));
        };
        let text = PLAIN_BODY.to_owned() + &self.paragraph(title, "", "", Some(size).filter(|size| *size < usual), "");
        Ok(shape(2, "Title", Some(kind), "", &text))
    }

    fn text(&mut self, id: usize, frame: Frame, lines: &[Line], base: f64, placeholder: Option<&str>) -> String {
        let mut xml = match placeholder {
            Some(_) => PLAIN_BODY.to_owned(),
            None => {
                format!("<a:bodyPr wrap=\"square\" {NO_INSETS}/><a:lstStyle>{}</a:lstStyle>", master::body_levels())
            }
        };
        // PowerPoint counts on only while each item names the same first number.
        let mut starts = [None; 5];
        for line in lines {
            let level = line.level;
            starts[level + 1..].fill(None);
            let unmarked = |levels: usize| {
                (format!(" marL=\"{}\" indent=\"0\"", emu(INDENT * levels as f64)), "<a:buNone/>".to_owned())
            };
            let counted = starts[level].take();
            let (indent, mark) = match line.mark {
                Mark::None => unmarked(level),
                Mark::Indented => unmarked(level + 1),
                Mark::Bullet => Default::default(),
                Mark::Number(number) => {
                    let start = counted.filter(|(_, next)| *next == number).map_or(number, |(start, _)| start);
                    starts[level] = Some((start, number + 1));
                    (
                        String::new(),
                        format!("<a:buAutoNum type=\"arabicPeriod\" startAt=\"{}\"/>", start.clamp(1, 32_767)),
                    )
                }
            };
            let size =
                Some(line.size(base)).filter(|size| *size != if level == 0 { BODY_SIZE } else { BODY_SIZE - 2.0 });
            xml += &self.paragraph(&line.text, &format!("{indent} lvl=\"{level}\""), &mark, size, "");
        }
        let look = if placeholder.is_some() && [BODY, LEFT].contains(&frame) { String::new() } else { placed(frame) };
        shape(id, "Text", placeholder, &look, &xml)
    }

    /// Text is bold if it has a `colour`.
    fn paragraph(&mut self, text: &Text, attributes: &str, mark: &str, size: Option<f64>, colour: &str) -> String {
        let direction = match text.is_right_to_left() {
            false => "",
            true if attributes.contains("algn") => " rtl=\"1\"",
            true => " algn=\"r\" rtl=\"1\"",
        };
        let size = size.map(|size| format!(" sz=\"{}\"", size * 100.0)).unwrap_or_default();
        let mut xml = format!("<a:p><a:pPr{attributes}{direction}>{mark}</a:pPr>");
        for Span { text, style } in &text.0 {
            let flags = [
                (style.bold || !colour.is_empty(), " b=\"1\""),
                (style.italic, " i=\"1\""),
                (style.struck, " strike=\"sngStrike\""),
            ];
            let flags: String = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
            let mut inner = if colour.is_empty() { String::new() } else { fill(colour) };
            inner += if style.code { "<a:latin typeface=\"Courier New\"/>" } else { "" };
            if let Some(link) = &style.link {
                inner += &format!("<a:hlinkClick r:id=\"{}\"/>", self.links.add("hyperlink", link));
            }
            let runs = text
                .split('\n')
                .map(|line| format!("<a:r><a:rPr{size}{flags}>{inner}</a:rPr><a:t>{}</a:t></a:r>", escape(line)));
            xml += &runs.collect::<Vec<_>>().join(&format!("<a:br><a:rPr{size}/></a:br>"));
        }
        xml + &format!("<a:endParaRPr{size}/></a:p>")
    }

    /// The second of two contents fills its placeholder.
    fn role(&self) -> &'static str {
        if self.layout == Layout::TwoContent { "<p:nvPr><p:ph idx=\"2\"/></p:nvPr>" } else { "<p:nvPr/>" }
    }

    fn graphic(&self, id: usize, name: &str, description: &str, frame: Frame, data: &str) -> String {
        format!(
            "<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id=\"{id}\" name=\"{name}\" descr=\"{}\"/><p:cNvGraphicFramePr/>{}\
             </p:nvGraphicFramePr><p:xfrm>{}</p:xfrm><a:graphic><a:graphicData \
             uri=\"http://schemas.openxmlformats.org/drawingml/2006/{}\">{data}</a:graphicData></a:graphic></p:graphicFrame>",
            escape(description),
            self.role(),
            extent(frame),
            name.to_lowercase()
        )
    }

    fn table(&mut self, table: &Table, size: f64, rows: &[(Vec<Text>, f64, bool)]) -> String {
        let widths = table.widths(BODY.width, size);
        // LibreOffice ignores a table's direction on a slide, so the columns themselves are turned round.
        let mut order = Vec::from_iter(0..widths.len());
        if table.right_to_left {
            order.reverse();
        }
        let grid: String = order.iter().map(|at| format!("<a:gridCol w=\"{}\"/>", emu(widths[*at]))).collect();
        let headed = u8::from(table.has_header());
        let mut xml = format!("<a:tbl><a:tblPr firstRow=\"{headed}\"/><a:tblGrid>{grid}</a:tblGrid>");
        let (across, down) = (emu(size * (PADDING / 2.0 - 0.05)), emu(size * CELL_MARGIN));
        let rules = ["L", "R"].map(|side| format!("<a:ln{side} w=\"0\"><a:noFill/></a:ln{side}>")).concat()
            + &["T", "B"].map(|side| format!("<a:ln{side} w=\"9525\">{}</a:ln{side}>", fill("#D5DBE2"))).concat();
        for (at, (cells, height, total)) in rows.iter().enumerate() {
            let (ink, ground) = match (at < usize::from(headed), total) {
                (true, _) => ("bg1", fill("tx2")),
                (_, true) => ("tx1", fill("bg2")),
                _ => ("", "<a:noFill/>".to_owned()),
            };
            xml += &format!("<a:tr h=\"{}\">", emu(*height));
            for (cell, column) in order.iter().map(|at| (&cells[*at], &table.columns[*at])) {
                let side = match column.side {
                    Side::Left => " algn=\"l\"",
                    Side::Centre => " algn=\"ctr\"",
                    Side::Right => " algn=\"r\"",
                };
                xml += &format!(
                    "<a:tc><a:txBody>{PLAIN_BODY}{}</a:txBody><a:tcPr marL=\"{across}\" marR=\"{across}\" marT=\"{down}\" \
                     marB=\"{down}\" anchor=\"ctr\">{rules}{ground}</a:tcPr></a:tc>",
                    self.paragraph(cell, side, "", Some(size), ink)
                );
            }
            xml += "</a:tr>";
        }
        xml + "</a:tbl>"
    }

    fn chart(&mut self, id: usize, at: usize, frame: Frame) -> Result<String, Error> {
        let figure = &self.document.figures[at];
        let (name, data) = (format!("charts/chart{}.xml", at + 1), format!("embeddings/chart{}.xlsx", at + 1));
        self.package.workbook(&format!("ppt/{data}"), xlsx::chart_data(figure)?);
        self.package.xml(
            &format!("ppt/{name}"),
            "drawingml.chart",
            &chart::chart(figure),
            Links::to("package", &format!("../{data}")),
        );
        let xml = format!(
            "<c:chart xmlns:c=\"{}\" r:id=\"{}\"/>",
            chart::CHART,
            self.links.add("chart", &format!("../{name}"))
        );
        Ok(self.graphic(id, "Chart", &figure.chart.description(), frame, &xml))
    }

    fn picture(&mut self, id: usize, at: usize, room: Frame) -> String {
        let picture = &self.document.pictures[at];
        let (width, height) = picture.fitted((room.width, room.height), 1.5);
        let image = self.links.add("image", &format!("../{}", self.package.picture("ppt", picture)));
        format!(
            "<p:pic><p:nvPicPr><p:cNvPr id=\"{id}\" name=\"Picture\" descr=\"{}\"/><p:cNvPicPr><a:picLocks noChangeAspect=\"1\"/>\
             </p:cNvPicPr>{}</p:nvPicPr><p:blipFill><a:blip r:embed=\"{image}\"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>\
             <p:spPr>{}</p:spPr></p:pic>",
            escape(&picture.alt),
            self.role(),
            placed(Frame { x: room.x + (room.width - width) / 2.0, y: room.y, width, height })
        )
    }
}
