//! Reads enough of a formula to know what it refers to, to copy it, and to refuse one that would break the file.

use regex::{Captures, Regex};

use super::address::{Address, Area, moved};
use crate::Error;
use crate::edit::refuse;
use crate::edit::splice::writable;

/// In characters, as in Excel.
const LONGEST_FORMULA: usize = 8192;
/// Text, a table's columns, an error, or a word with its sheet and the bracket that makes it a call.
const TOKEN: &str = r#"(?x) "(?:[^"]|"")*"
    | \[ (?: [^\[\]'] | '. | \[ (?:[^\]']|'.)* \] )* \]
    | \# [A-Z/0]+ [!?]?
    | (?<sheet> '(?:[^']|'')+'! | [\w.]+ (?::[\w.]+)? ! )? (?<word> [\w$.\\]+ (?::[\w$.\\]+)? ) (?<call> \( )?
    | (?<join> : )"#;
/// What these read is known only once they run.
const UNTRACEABLE: [&str; 2] = ["INDIRECT", "OFFSET"];
/// A file spells functions that came after 2007 with a prefix, without which Excel does not know them.
const NEWER: &str = "AGGREGATE CEILING.MATH CONCAT DAYS FLOOR.MATH IFNA IFS ISOWEEKNUM MAXIFS MINIFS MODE.SNGL \
    NUMBERVALUE PERCENTILE.INC QUARTILE.INC RANK.EQ STDEV.P STDEV.S SWITCH TEXTAFTER TEXTBEFORE TEXTJOIN VAR.P VAR.S \
    XLOOKUP XMATCH XOR";

/// These need records in the file that only a spreadsheet program can work out.
const DYNAMIC: &str = "FILTER HSTACK LAMBDA LET RANDARRAY SEQUENCE SORT SORTBY TEXTSPLIT UNIQUE VSTACK";

pub(super) enum Mention<'a> {
    /// With the name of its sheet, if it gives one.
    Cells(Option<String>, Area),
    /// A defined name or a table, perhaps.
    Name(&'a str),
    Anything,
}

pub(super) struct Formulas(Regex);

impl Formulas {
    pub(super) fn new() -> Result<Self, Error> {
        Regex::new(TOKEN).map(Self).or_else(|error| refuse(error.to_string()))
    }

    pub(super) fn mentions<'a>(&self, formula: &'a str) -> impl Iterator<Item = Mention<'a>> {
        self.0.captures_iter(formula).filter_map(|token| {
            let Some(word) = token.name("word").map(|word| word.as_str()) else {
                return token.name("join").map(|_| Mention::Anything);
            };
            Some(match area(&token) {
                Some(area) => Mention::Cells(token.name("sheet").map(|sheet| sheet_name(sheet.as_str())), area),
                None if word.contains(':') || UNTRACEABLE.contains(&word) => Mention::Anything,
                None => Mention::Name(word),
            })
        })
    }

    pub(super) fn copied(&self, formula: &str, from: Address, to: Address) -> String {
        let copy = |token: &Captures| match area(token) {
            Some(_) => {
                let sheet = token.name("sheet").map_or("", |sheet| sheet.as_str());
                moved(&token["word"], from, to).map_or("#REF!".to_owned(), |reference| format!("{sheet}{reference}"))
            }
            None => token[0].to_owned(),
        };
        self.0.replace_all(formula, copy).into_owned()
    }

    /// As a file stores it.
    pub(super) fn stored(&self, typed: &str) -> Result<String, Error> {
        let typed = writable(typed.trim().trim_start_matches('=').trim())?;
        if typed.chars().count() > LONGEST_FORMULA {
            return refuse(format!("A formula may have {LONGEST_FORMULA} characters at most."));
        }
        if let Some(fault) = self.fault(&typed) {
            return refuse(format!("The formula ={typed:.80} {fault}."));
        }
        let spell = |token: &Captures| match token.name("call").and(token.name("word")) {
            Some(name) if !name.as_str().starts_with('_') => {
                let name = name.as_str().to_uppercase();
                format!("{}{name}(", if NEWER.split(' ').any(|newer| newer == name) { "_xlfn." } else { "" })
            }
            _ => token[0].to_owned(),
        };
        Ok(self.0.replace_all(&typed, spell).into_owned())
    }

    fn fault(&self, formula: &str) -> Option<&'static str> {
        let is_dynamic = |token: &Captures| DYNAMIC.split(' ').any(|name| name.eq_ignore_ascii_case(&token["word"]));
        let mark = |token: &Captures| match () {
            () if token.name("call").is_some() && is_dynamic(token) => "\0",
            () if token.name("call").is_some() => "x(",
            () if token.name("join").is_some() => ":",
            () if token[0].starts_with("[@") => "@",
            () => "x",
        };
        let outline = self.0.replace_all(formula, mark);
        let (mut open, mut expects_value) = (Vec::new(), true);
        for (index, c) in outline.char_indices().filter(|(_, c)| !c.is_whitespace()) {
            let after_operator = expects_value && !outline[..index].trim_end().ends_with(['(', ',']);
            match c {
                '(' | '{' => open.push(c),
                ')' | '}' if open.pop() != Some(if c == ')' { '(' } else { '{' }) => {
                    return Some("has a stray bracket");
                }
                ';' if open.last() != Some(&'{') => return Some("has a semicolon. Put commas between arguments"),
                ',' if open.is_empty() => return Some("has a comma outside a function. Write decimals with a point"),
                ')' | ',' if after_operator => return Some("lacks a value after an operator"),
                '*' | '/' | '^' | '&' | ':' | '%' if expects_value => return Some("lacks a value before an operator"),
                '\0' => return Some("uses a dynamic array function, which cannot be written. Use a classic one"),
                '@' => return Some("uses @. Name the cell instead"),
                _ if "x)},;+-*/^&:%=<>".contains(c) => {}
                _ => return Some("has a quote that is not closed, or a sign that formulas do not use"),
            }
            expects_value = !"x)}%".contains(c);
        }
        (!open.is_empty() || expects_value).then_some("is not finished")
    }
}

fn area(token: &Captures) -> Option<Area> {
    Area::parse(token.name("word").filter(|_| token.name("call").is_none())?.as_str())
}

/// From the `'Q1 ''26'!` in front of a reference.
pub(super) fn sheet_name(written: &str) -> String {
    let name = written.strip_suffix('!').unwrap_or(written);
    name.strip_prefix('\'')
        .and_then(|name| name.strip_suffix('\''))
        .map_or(name.to_owned(), |name| name.replace("''", "'"))
}
