//! A SKILL.md: front matter with a name and a description, then the instructions.

use serde::Deserialize;
use serde_saphyr::UserMessageFormatter;

pub(crate) const FILE: &str = "SKILL.md";
/// In bytes.
pub(crate) const LARGEST: usize = 256 << 10;
const LONGEST_NAME: usize = 64;
const LONGEST_DESCRIPTION: usize = 1_024;

#[derive(Clone, Debug, PartialEq)]
pub struct Manifest {
    pub name: String,
    /// On one line.
    pub description: String,
    pub body: String,
    /// The whole file, with plain line feeds.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

#[derive(Default, Deserialize)]
struct FrontMatter {
    name: Option<String>,
    description: Option<String>,
}

impl Manifest {
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        if bytes.len() > LARGEST {
            return Err(fault(1, "The file is over the limit of 256 KB. Move detail into files beside it."));
        }
        let (text, is_damaged) = decode(bytes);
        let lines: Vec<_> = text.lines().collect();
        let line_where = |test: &dyn Fn(&str) -> bool| lines.iter().position(|line| test(line)).map_or(1, |at| at + 1);
        if is_damaged {
            return Err(fault(
                line_where(&|line| line.contains('\u{fffd}')),
                "This is not UTF-8. Save the file as UTF-8.",
            ));
        }
        let opening = line_where(&|line| !line.trim().is_empty());
        if lines.get(opening - 1).is_none_or(|line| line.trim() != "---") {
            return Err(fault(opening, "The file must start with a line of ---, then a name and a description."));
        }
        let length = lines[opening..].iter().position(|line| line.trim_end() == "---");
        let length =
            length.ok_or_else(|| fault(opening, "The front matter is never closed by a second line of ---."))?;
        let front = front_matter(&lines[opening..opening + length]).map_err(|f| fault(opening + f.line, &f.message))?;

        let line_of = |key: &str| line_where(&|line| line.starts_with(key)).clamp(opening, opening + length);
        let field = |key: &str, value: Option<String>| {
            let value = Some(one_line(&value.unwrap_or_default())).filter(|value| !value.is_empty());
            value.ok_or_else(|| fault(line_of(key), &format!("The front matter has no {key}. Add a line “{key}: …”.")))
        };
        // Other programs accept a title there.
        let name = field("name", front.name)?.to_lowercase().replace([' ', '_'], "-");
        check_name(&name).map_err(|message| fault(line_of("name"), &message))?;
        let description = format!("{:.LONGEST_DESCRIPTION$}", field("description", front.description)?);
        let body = lines[opening + length + 1..].join("\n").trim_matches('\n').to_owned();
        Ok(Self { name, description, body, text })
    }

    /// For a new skill, which is held to the format's rules to the letter.
    pub fn compose(name: &str, description: &str, body: &str) -> Result<Self, String> {
        check_name(name)?;
        let description = one_line(description);
        if description.chars().count() > LONGEST_DESCRIPTION || description.is_empty() || body.trim().is_empty() {
            return Err(format!(
                "A skill needs instructions, and a description of up to {LONGEST_DESCRIPTION} characters."
            ));
        }
        let text = format!(
            "---\nname: '{name}'\ndescription: '{}'\n---\n\n{}\n",
            description.replace('\'', "''"),
            body.trim()
        );
        Self::read(text.as_bytes()).map_err(|fault| fault.message)
    }
}

/// The text with plain line feeds, and whether any of it was undecodable.
pub(crate) fn decode(bytes: &[u8]) -> (String, bool) {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    (text.replace("\r\n", "\n").replace('\r', "\n"), is_damaged)
}

fn check_name(name: &str) -> Result<(), String> {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() && !c.is_uppercase());
    if name.chars().count() <= LONGEST_NAME && name.split('-').all(is_word) {
        return Ok(());
    }
    Err(format!(
        "A name has up to {LONGEST_NAME} lower-case letters, digits and single hyphens, as in monthly-invoices."
    ))
}

/// A fault's line is counted from the first of `lines`.
fn front_matter(lines: &[&str]) -> Result<FrontMatter, Fault> {
    let read = |yaml: String| serde_saphyr::from_str::<Option<FrontMatter>>(&yaml).map(Option::unwrap_or_default);
    read(with_quotes(lines)).or_else(|error| {
        read(lines.join("\n")).map_err(|_| {
            let line = error.location().map_or(1, |location| location.line() as usize).clamp(1, lines.len().max(1));
            let said = error.without_snippet().render_with_formatter(&UserMessageFormatter);
            let said = said.split(" at line ").next().unwrap_or_default().trim_end_matches('.');
            fault(line, &format!("The front matter is not valid YAML: {said:.200}."))
        })
    })
}

/// People write prose after a key. YAML would refuse a colon in it, and silently drop what follows a `#`.
fn with_quotes(lines: &[&str]) -> String {
    let quote = |entry: &[&str]| {
        let whole = entry.join("\n");
        let (key, value) = whole.split_once(':')?;
        let prose = value.trim_start();
        let starts_below = value[..value.len() - prose.len()].contains('\n');
        let is_key = key.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_') && key != "name";
        let is_prose = !prose.starts_with(['"', '\'', '|', '>']) && (!starts_below || key == "description");
        let end = value.trim_end().len();
        (is_key && is_prose).then(|| format!("{key}: '{}'{}", value[..end].replace('\'', "''"), &value[end..]))
    };
    let entries = lines.chunk_by(|_, next| next.is_empty() || next.starts_with([' ', '\t']));
    entries.map(|entry| quote(entry).unwrap_or_else(|| entry.join("\n"))).collect::<Vec<_>>().join("\n")
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn fault(line: usize, message: &str) -> Fault {
    Fault { line, message: message.to_owned() }
}
