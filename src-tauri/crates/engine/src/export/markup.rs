//! Text and Markdown as HTML that can neither run nor load anything.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, html};
use url::Url;

/// For the content of an element. No text of a thread goes into an attribute.
pub(super) fn escape(text: &str) -> String {
    to_html([Event::Text(text.into())].into_iter())
}

/// Nothing, for a blank text.
pub(super) fn paragraph(class: &str, text: &str) -> String {
    if text.trim().is_empty() {
        return String::new();
    }
    format!(r#"<p class="{class}" dir="auto">{}</p>"#, escape(text.trim()))
}

/// Raw HTML shows as text. An image becomes a link, and only a link to the web stays one.
pub(super) fn markdown(text: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut open_links = Vec::new();
    let events = Parser::new_ext(text, options).filter_map(|event| match event {
        Event::Html(raw) | Event::InlineHtml(raw) => Some(Event::Text(raw)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::CodeBlock)),
        Event::Start(Tag::Link { link_type, dest_url, title, id } | Tag::Image { link_type, dest_url, title, id }) => {
            let is_web = Url::parse(&dest_url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
            let kept = is_web && !open_links.contains(&true);
            open_links.push(kept);
            kept.then_some(Event::Start(Tag::Link { link_type, dest_url, title, id }))
        }
        Event::End(TagEnd::Link | TagEnd::Image) => open_links.pop()?.then_some(Event::End(TagEnd::Link)),
        event => Some(event),
    });
    format!(r#"<div class="markdown" dir="auto">{}</div>"#, to_html(events))
}

fn to_html<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let mut markup = String::new();
    html::push_html(&mut markup, events);
    markup
}
