//! A slide's chart, which PowerPoint draws and the person can edit.

use super::fill;
use crate::write::chart::{COLOURS, Kind};
use crate::write::figure::Figure;
use crate::write::package::{DRAWING, RELATIONSHIPS};
use crate::write::text::escape;

pub(super) const CHART: &str = "http://schemas.openxmlformats.org/drawingml/2006/chart";

/// Its workbook is its first relationship.
pub(super) fn chart(figure: &Figure) -> String {
    let chart = &figure.chart;
    let series: String = (0..chart.series.len()).map(|at| series(figure, at)).collect();
    let axes = "<c:axId val=\"1\"/><c:axId val=\"2\"/>";
    let (direction, order, beside, along, crosses) = match chart.kind {
        Kind::HorizontalBar => ("bar", "maxMin", "l", "b", "max"),
        _ => ("col", "minMax", "b", "l", "autoZero"),
    };
    let plot = match chart.kind {
        Kind::Line => format!(
            "<c:lineChart><c:grouping val=\"standard\"/><c:varyColors val=\"0\"/>{series}<c:marker val=\"1\"/>{axes}</c:lineChart>"
        ),
        _ => format!(
            "<c:barChart><c:barDir val=\"{direction}\"/><c:grouping val=\"clustered\"/><c:varyColors val=\"0\"/>{series}\
             <c:gapWidth val=\"60\"/>{axes}</c:barChart>"
        ),
    };
    let title = match escape(&chart.title) {
        title if title.is_empty() => "<c:autoTitleDeleted val=\"1\"/>".to_owned(),
        title => format!(
            "<c:title><c:tx><c:rich><a:bodyPr/><a:p><a:r><a:rPr sz=\"1600\" b=\"1\"/><a:t>{title}</a:t></a:r></a:p></c:rich>\
             </c:tx><c:overlay val=\"0\"/></c:title><c:autoTitleDeleted val=\"0\"/>"
        ),
    };
    let legend =
        if figure.has_legend() { "<c:legend><c:legendPos val=\"b\"/><c:overlay val=\"0\"/></c:legend>" } else { "" };
    let line = |colour: &str| format!("<c:spPr><a:ln w=\"9525\">{}</a:ln></c:spPr>", fill(colour));
    let ticks = "<c:majorTickMark val=\"none\"/><c:minorTickMark val=\"none\"/>";
    format!(
        "<c:chartSpace xmlns:c=\"{CHART}\" xmlns:a=\"{DRAWING}\" xmlns:r=\"{RELATIONSHIPS}\"><c:roundedCorners val=\"0\"/>\
         <c:chart>{title}<c:plotArea><c:layout/>{plot}\
         <c:catAx><c:axId val=\"1\"/><c:scaling><c:orientation val=\"{order}\"/></c:scaling><c:delete val=\"0\"/>\
         <c:axPos val=\"{beside}\"/>{ticks}<c:tickLblPos val=\"low\"/>{}<c:crossAx val=\"2\"/><c:crosses val=\"autoZero\"/></c:catAx>\
         <c:valAx><c:axId val=\"2\"/><c:scaling><c:orientation val=\"minMax\"/></c:scaling><c:delete val=\"0\"/>\
         <c:axPos val=\"{along}\"/><c:majorGridlines>{}</c:majorGridlines><c:numFmt formatCode=\"{}\" sourceLinked=\"0\"/>\
         {ticks}<c:tickLblPos val=\"nextTo\"/><c:spPr><a:ln><a:noFill/></a:ln></c:spPr><c:crossAx val=\"1\"/>\
         <c:crosses val=\"{crosses}\"/><c:crossBetween val=\"between\"/></c:valAx></c:plotArea>{legend}\
         <c:plotVisOnly val=\"1\"/><c:dispBlanksAs val=\"gap\"/></c:chart><c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>\
         <c:txPr><a:bodyPr/><a:p><a:pPr><a:defRPr sz=\"1200\">{}</a:defRPr></a:pPr></a:p></c:txPr>\
         <c:externalData r:id=\"rId1\"><c:autoUpdate val=\"0\"/></c:externalData></c:chartSpace>",
        line("#9AA5B1"),
        line("#E4E7EB"),
        escape(&figure.axis_format()),
        fill("tx1")
    )
}

fn series(figure: &Figure, at: usize) -> String {
    let (chart, column, format) = (&figure.chart, char::from(b'B' + at as u8), escape(&figure.format));
    let (series, count, last) = (&chart.series[at], chart.categories.len(), chart.categories.len() + 1);
    let point = |at: usize, value: &str| format!("<c:pt idx=\"{at}\"><c:v>{}</c:v></c:pt>", escape(value));
    let categories: String = chart.categories.iter().enumerate().map(|(at, label)| point(at, label)).collect();
    let values: String = figure.points(series).map(|(at, value)| point(at, &value.to_string())).collect();
    let colour = fill(&if at < 6 { format!("accent{}", at + 1) } else { format!("#{}", COLOURS[at]) });
    let symbol = if count > 30 { "none" } else { "circle" };
    let (look, end) = match chart.kind {
        Kind::Line => (
            format!(
                "<c:spPr><a:ln w=\"28575\">{colour}<a:round/></a:ln></c:spPr><c:marker><c:symbol val=\"{symbol}\"/>\
                 <c:size val=\"6\"/><c:spPr>{colour}<a:ln>{colour}</a:ln></c:spPr></c:marker>"
            ),
            "<c:smooth val=\"0\"/>",
        ),
        _ => (format!("<c:spPr>{colour}</c:spPr><c:invertIfNegative val=\"0\"/>"), ""),
    };
    format!(
        "<c:ser><c:idx val=\"{at}\"/><c:order val=\"{at}\"/><c:tx><c:strRef><c:f>Sheet1!${column}$1</c:f><c:strCache>\
         <c:ptCount val=\"1\"/>{}</c:strCache></c:strRef></c:tx>{look}<c:dLbls><c:numFmt formatCode=\"{format}\" sourceLinked=\"0\"/>\
         <c:showLegendKey val=\"0\"/><c:showVal val=\"{}\"/><c:showCatName val=\"0\"/><c:showSerName val=\"0\"/>\
         <c:showPercent val=\"0\"/><c:showBubbleSize val=\"0\"/></c:dLbls><c:cat><c:strRef><c:f>Sheet1!$A$2:$A${last}</c:f>\
         <c:strCache><c:ptCount val=\"{count}\"/>{categories}</c:strCache></c:strRef></c:cat><c:val><c:numRef>\
         <c:f>Sheet1!${column}$2:${column}${last}</c:f><c:numCache><c:formatCode>{format}</c:formatCode>\
         <c:ptCount val=\"{count}\"/>{values}</c:numCache></c:numRef></c:val>{end}</c:ser>",
        point(0, &series.name),
        u8::from(chart.shows_values())
    )
}
