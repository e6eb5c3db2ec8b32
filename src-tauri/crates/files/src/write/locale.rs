//! What a language and region say about paper, numbers and dates.

use crate::Error;

const LETTER_REGIONS: [&str; 8] = ["US", "CA", "MX", "PH", "CL", "CO", "VE", "PR"];
const COMMA_LANGUAGES: &str =
    "bg ca cs da de el es et fi fr hr hu id is it lt lv nb nl nn no pl pt ro ru sk sl sr sv tr uk vi";
/// Where those languages have a decimal point after all.
const POINT_REGIONS: [&str; 5] = ["CH", "LI", "MX", "PR", "US"];

#[derive(Clone, Default)]
pub(super) struct Locale {
    /// Such as `de-DE`.
    pub(super) tag: Option<String>,
    pub(super) letter: bool,
    pub(super) decimal_mark: Option<char>,
    pub(super) day_first: Option<bool>,
}

impl Locale {
    /// The computer's own locale chooses only the paper, since data comes from sites anywhere.
    pub(super) fn new(given: Option<&str>) -> Result<Self, Error> {
        let Some(given) = given.map(str::trim).filter(|given| !given.is_empty()) else {
            let mut names = ["LC_ALL", "LC_PAPER", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
            let own = names.find(|name| !name.is_empty()).and_then(|name| Self::parse(&name));
            return Ok(Self { letter: own.is_some_and(|own| own.letter), ..Self::default() });
        };
        Self::parse(given)
            .ok_or_else(|| Error::Refused(format!("\"{given:.40}\" is not a locale. Give one such as en-US or de-DE.")))
    }

    fn parse(name: &str) -> Option<Self> {
        let mut parts = name.split(['.', '@']).next()?.split(['-', '_']);
        let is_code = |part: &&str| (2..=3).contains(&part.len()) && part.bytes().all(|c| c.is_ascii_alphabetic());
        let language = parts.next().filter(is_code)?.to_lowercase();
        let region = parts.find(is_code).unwrap_or_default().to_uppercase();
        let comma = COMMA_LANGUAGES.split(' ').any(|code| code == language) && !POINT_REGIONS.contains(&&*region);
        let orderless = (language == "en" && region.is_empty()) || ["zh", "ja", "ko"].contains(&&*language);
        Some(Self {
            letter: LETTER_REGIONS.contains(&&*region),
            decimal_mark: Some(if comma { ',' } else { '.' }),
            day_first: (!orderless).then(|| !["US", "PH"].contains(&&*region)),
            tag: Some(if region.is_empty() { language } else { format!("{language}-{region}") }),
        })
    }
}
