//! A saved web page as Markdown, without what a person would not see, or its tables as sheets.

use std::collections::HashSet;

use htmd::element_handler::{Context, HandlerResult, Handlers};
use htmd::node::{Node, Tree};
use htmd::options::{BulletListMarker, Options};
use htmd::{Element, HtmlToMarkdown};

use super::markdown;
use super::sheet::{Budget, Cells, Sheet};
use crate::{Error, size_in_words};

const LARGEST_PAGE: usize = 50_000_000;
/// The converter calls itself for each level.
const DEEPEST_ELEMENT: usize = 256;
/// The parser's work for each tag grows with the depth, which it does not limit.
const MOST_UNCLOSED: usize = 5_000;
const WIDEST_SPAN: usize = 50;
const UNSEEN: [&str; 10] =
    ["head", "script", "style", "template", "noscript", "svg", "iframe", "object", "datalist", "title"];
/// Declarations, without their spaces.
const HIDING: [&str; 4] = ["display:none", "visibility:hidden", "opacity:0", "color:transparent"];
/// Emails set these on whole layouts, whose inner elements have sizes of their own.
const SIZELESS: [&str; 2] = ["font-size:0", "font-size:0px"];

pub(super) fn text(html: &str) -> Result<String, Error> {
    let tree = parse(html)?;
    let hiding = Hiding::of(&tree);
    let tags: HashSet<_> = nodes(tree.root()).filter_map(|(node, _)| node.tag_name().map(str::to_owned)).collect();
    let handle = move |handlers: &dyn Handlers, element: &Element| match element.tag {
        _ if hiding.hides(element.node) => None,
        "table" => table(handlers, element, &hiding),
        // The address of an embedded image is the whole image.
        "img" if element.node.attr("src").is_some_and(|source| source.starts_with("data:")) => {
            element.node.attr("alt").map(|alt| format!("[image: {alt}]").into())
        }
        _ => handlers.fallback(element),
    };
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        ..Options::default()
    };
    let converter = HtmlToMarkdown::builder().options(options);
    Ok(converter.add_handler(tags.iter().map(String::as_str).collect(), handle).build().convert(&tree)?)
}

/// Many sites export a page of tables under the name of a spreadsheet.
pub(super) fn sheets(html: &str) -> Result<Vec<Sheet>, Error> {
    let (tree, mut budget, mut sheets) = (parse(html)?, Budget::default(), Vec::new());
    let hiding = Hiding::of(&tree);
    for (table, _) in nodes(tree.root()).filter(|(node, _)| is_grid(node) && !hiding.hides(node)) {
        let mut cells = Cells::new(&mut budget);
        for (row, texts) in (0..).zip(grid(&table, &hiding, |cell| plain(cell, &hiding))) {
            (0..).zip(texts).try_for_each(|(column, text)| cells.put(row, column, &text))?;
        }
        sheets.push(Sheet::new(&format!("Table {}", sheets.len() + 1), cells));
    }
    if sheets.is_empty() {
        let cause = "The file is a web page with no table in it, such as a sign-in or error page. Download it again.";
        return Err(Error::Refused(cause.to_owned()));
    }
    Ok(sheets)
}

fn parse(html: &str) -> Result<Tree, Error> {
    if html.len() > LARGEST_PAGE {
        return Err(Error::Refused(format!("The page is over the limit of {}.", size_in_words(LARGEST_PAGE as u64))));
    }
    let too_deep = || Error::Refused(format!("The page is nested more than {DEEPEST_ELEMENT} levels deep."));
    let nesting = r"(?i-u)<(/?)(?:div|span|b|i|u|em|strong|font|ul|ol|table|section|blockquote)[\s>]";
    let mut unclosed = 0_usize;
    for tag in regex::bytes::Regex::new(nesting).iter().flat_map(|tags| tags.find_iter(html.as_bytes())) {
        unclosed = if tag.as_bytes()[1] == b'/' { unclosed.saturating_sub(1) } else { unclosed + 1 };
        if unclosed > MOST_UNCLOSED {
            return Err(too_deep());
        }
    }
    let tree = HtmlToMarkdown::new().html_to_tree(html)?;
    let deep = nodes(tree.root()).any(|(_, depth)| depth > DEEPEST_ELEMENT);
    if deep { Err(too_deep()) } else { Ok(tree) }
}

/// A node and all within it, in order, each with its depth.
fn nodes(root: Node<'_>) -> impl Iterator<Item = (Node<'_>, usize)> {
    let mut pending = vec![(root, 0)];
    std::iter::from_fn(move || {
        let (node, depth) = pending.pop()?;
        pending.extend(std::iter::successors(node.last_child(), Node::prev_sibling).map(|child| (child, depth + 1)));
        Some((node, depth))
    })
}

fn children<'a>(node: &Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    std::iter::successors(node.first_child(), Node::next_sibling)
}

/// The selectors of the page's own rules that hide things. Only a lone class or id is ever looked up.
struct Hiding(HashSet<String>);

impl Hiding {
    fn of(tree: &Tree) -> Self {
        let styles = nodes(tree.root()).filter(|(node, _)| node.tag_name() == Some("style"));
        let css: String = styles.filter_map(|(style, _)| Some(style.first_child()?.text()?.to_string())).collect();
        let (mut hidden, mut revealed, mut depth) = (HashSet::new(), HashSet::new(), 0_usize);
        for rule in css.split('}') {
            let opened = rule.matches('{').count();
            let (selectors, body) = rule.rsplit_once('{').unwrap_or_default();
            if !declares(body, &HIDING) && ["display", "visibility", "opacity"].iter().any(|name| body.contains(name)) {
                // As `.tab.active` may undo `.tab`.
                let names = selectors.replace('.', " .").replace('#', " #");
                revealed.extend(names.split([' ', ',', ':', '[', '>', '\n']).map(str::to_owned));
            } else if depth + opened == 1 && declares(body, &HIDING) {
                // A rule inside `@media` holds only for some screens, or for print.
                hidden.extend(selectors.split(',').map(|name| name.trim().to_owned()));
            }
            depth = (depth + opened).saturating_sub(1);
        }
        Self(&hidden - &revealed)
    }

    fn hides(&self, node: &Node) -> bool {
        let named = |attribute, mark| {
            let listed = |name: &str| self.0.contains(&format!("{mark}{name}"));
            node.attr(attribute).is_some_and(|names| names.split_whitespace().any(listed))
        };
        let styled = |any: &[&str]| node.attr("style").is_some_and(|style| declares(&style, any));
        node.tag_name().is_some_and(|tag| UNSEEN.contains(&tag))
            || node.attr("hidden").is_some()
            || styled(&HIDING)
            || styled(&SIZELESS) && children(node).all(|child| child.tag_name().is_none())
            || named("class", '.')
            || named("id", '#')
    }
}

fn declares(style: &str, any: &[&str]) -> bool {
    let style = style.to_lowercase().replace(char::is_whitespace, "").replace("!important", "");
    style.split(';').any(|declaration| any.contains(&declaration))
}

/// A table that holds another lays a page out.
fn is_grid(node: &Node) -> bool {
    let is_table = |node: &Node| node.tag_name() == Some("table");
    is_table(node) && !nodes(node.clone()).skip(1).any(|(inner, _)| is_table(&inner))
}

/// The converter's own tables need header cells, and are padded with spaces that a model would pay for.
fn table(handlers: &dyn Handlers, element: &Element, hiding: &Hiding) -> Option<HandlerResult> {
    let content = |node: &Node| handlers.walk_children_content(node, Context::BLOCK).trim().to_owned();
    let caption = children(element.node).find(|child| child.tag_name() == Some("caption") && !hiding.hides(child));
    let rows = grid(element.node, hiding, content);
    let body = if is_grid(element.node) { markdown::table(&rows) } else { rows.concat().join("\n\n") };
    Some(format!("\n\n{}\n\n{body}\n\n", caption.as_ref().map(content).unwrap_or_default()).into())
}

/// A cell that spans others is followed by empty ones, so that the rest stay in their columns.
fn grid(table: &Node, hiding: &Hiding, text_of: impl Fn(&Node) -> String) -> Vec<Vec<String>> {
    let shown =
        |node: &Node, tags: &[&str]| node.tag_name().is_some_and(|tag| tags.contains(&tag)) && !hiding.hides(node);
    let sections = children(table).filter(|section| shown(section, &["thead", "tbody", "tfoot"]));
    let rows = sections.flat_map(|section| children(&section)).filter(|row| shown(row, &["tr"]));
    // For each of the first columns, the first row that no cell from above reaches.
    let mut free_from = [0; WIDEST_SPAN];
    let texts = rows.enumerate().map(|(index, row)| {
        let mut texts = Vec::new();
        for cell in children(&row).filter(|cell| shown(cell, &["td", "th"])) {
            let span = |name| cell.attr(name).and_then(|span| span.parse::<u16>().ok()).map_or(1, usize::from).max(1);
            while free_from.get(texts.len()).is_some_and(|free| *free > index) {
                texts.push(String::new());
            }
            let end = (texts.len() + span("colspan")).min(WIDEST_SPAN).max(texts.len() + 1);
            free_from.iter_mut().take(end).skip(texts.len()).for_each(|free| *free = index + span("rowspan"));
            texts.push(text_of(&cell));
            texts.resize(end, String::new());
        }
        texts
    });
    texts.filter(|texts| texts.iter().any(|text| !text.is_empty())).collect()
}

fn plain(cell: &Node, hiding: &Hiding) -> String {
    let (mut text, mut hidden_below) = (String::new(), usize::MAX);
    for (node, depth) in nodes(cell.clone()) {
        if depth <= hidden_below {
            hidden_below = if hiding.hides(&node) { depth } else { usize::MAX };
            text.push_str(if matches!(node.tag_name(), Some("br" | "p" | "div" | "li")) { " " } else { "" });
            text.push_str(node.text().as_deref().unwrap_or_default());
        }
    }
    markdown::one_line(&text)
}
