//! Narrows a list of fonts and pictures to those that are drawn. Many programs write one list for all the pages.

use std::collections::HashSet;

use lopdf::{Dictionary, Object, Stream};

use super::source::Source;

/// In bytes, of one stream's drawing commands.
const LARGEST_CONTENT: usize = 200_000_000;
const USED_BY_NAME: [&str; 6] = ["XObject", "Font", "Pattern", "Shading", "ExtGState", "Properties"];

/// Nothing if the content cannot be read, when all must be kept.
pub(super) fn used_by<'a>(
    source: &'a Source,
    resources: &'a Dictionary,
    mut contents: Vec<&'a Stream>,
) -> Option<Dictionary> {
    let of_kind = |kind| source.get(resources, kind)?.as_dict().ok();
    let mut names = HashSet::new();
    while let Some(content) = contents.pop() {
        let commands = content.get_plain_content_with_limit(LARGEST_CONTENT).ok()?;
        // Whatever follows a slash counts, even in a string: to keep too much does no harm to the drawing.
        for name in commands.split(|byte| *byte == b'/').skip(1).map(name_at) {
            let form = of_kind("XObject").and_then(|all| all.get_deref(&name, &source.document).ok()?.as_stream().ok());
            if names.insert(name) {
                // A form with no list of its own uses the page's.
                contents.extend(
                    form.filter(|form| source.is(&form.dict, "Subtype", "Form") && !form.dict.has(b"Resources")),
                );
            }
        }
    }
    let mut narrowed = resources.clone();
    for (kind, all) in USED_BY_NAME.into_iter().filter_map(|kind| Some((kind, of_kind(kind)?))) {
        let used =
            all.iter().filter(|(name, _)| names.contains(*name)).map(|(name, value)| (name.clone(), value.clone()));
        narrowed.set(kind, Object::Dictionary(used.collect()));
    }
    Some(narrowed)
}

fn name_at(bytes: &[u8]) -> Vec<u8> {
    let word = bytes.split(|byte| byte.is_ascii_whitespace() || b"\0()<>[]{}%".contains(byte)).next();
    let mut escaped = word.unwrap_or_default().split(|byte| *byte == b'#');
    let mut name = escaped.next().unwrap_or_default().to_vec();
    for part in escaped {
        match part.get(..2).and_then(|hex| u8::from_str_radix(str::from_utf8(hex).ok()?, 16).ok()) {
            Some(byte) => name.extend([&[byte], &part[2..]].concat()),
            None => name.extend([b"#", part].concat()),
        }
    }
    name
}
