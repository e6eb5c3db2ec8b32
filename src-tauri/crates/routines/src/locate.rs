//! Chooses the one control that a target means, or says why there is none. It never takes the likelier of two.

use errand_policy::site_of;
use errand_protocol::{Element, Row};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use crate::format::Target;
use crate::rows::{self, Listed};
use crate::text::{ANYTHING, count, fits, fits_exactly, mentions, same};

/// A redesign may turn one into another of its group.
const ROLES: [&[&str]; 3] = [
    &["button", "link", "clickable", "menuitem", "tab", "option", "treeitem"],
    &["textbox", "searchbox", "spinbutton", "combobox", "listbox", "slider"],
    &["checkbox", "switch", "menuitemcheckbox", "radio", "menuitemradio"],
];

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Candidate {
    #[serde(rename = "ref")]
    pub(crate) reference: String,
    /// The same for the candidates of one row in one frame.
    pub(crate) row_number: u32,
    /// It is no candidate, but `declines`, `closes` or `accepts` a cookie notice.
    pub(crate) notice: Option<String>,
    #[serde(flatten)]
    pub(crate) element: Element,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Miss {
    Absent,
    /// Controls like it are there, in other rows.
    OtherRows,
    /// A whole sentence.
    Doubt(String),
}

impl Target {
    pub(crate) fn survey_request(&self) -> Value {
        let group = ROLES.iter().find(|roles| roles.contains(&self.role.as_str())).copied().unwrap_or_default();
        let roles = [&[self.role.as_str()], group].concat();
        let words: Vec<_> = self.name.split(ANYTHING).collect();
        let cells = self.row.values().filter(|_| !self.in_row);
        json!({
            "roles": roles,
            "words": words,
            "attributes": self.attributes,
            "in_rows": self.in_row || !self.row.is_empty(),
            "row_words": Vec::from_iter(cells.flat_map(|cell| cell.split(ANYTHING))),
        })
    }

    /// `row` is the one that `each` has come to. For a `weighty` step, the name alone is not enough.
    pub(crate) fn choose<'a>(
        &self,
        candidates: &'a [Candidate],
        row: Option<&Listed>,
        weighty: bool,
    ) -> Result<&'a Candidate, Miss> {
        let mut pool: Vec<_> = candidates.iter().filter(|candidate| self.is_on_site(candidate)).collect();
        let by_row = self.in_row || !self.row.is_empty();
        if by_row {
            let holders = self.holders(candidates)?;
            match self.rows_among(&holders, row)[..] {
                [] => return Err(if holders.is_empty() { Miss::Absent } else { Miss::OtherRows }),
                [holder] => pool.retain(|candidate| candidate.shares_row_with(holder)),
                ref several => return Err(Miss::Doubt(format!("{} rows fit, and only one may.", several.len()))),
            }
        }
        let chosen = self.choose_among(pool, by_row)?;
        let is_described = !self.section.is_empty() || !self.attributes.is_empty() || !self.label.is_empty();
        if weighty && is_described && !by_row && self.agreements(chosen) == 0 {
            return Err(Miss::Doubt(format!("Only its name says that “{}” is the same control.", chosen.element.name)));
        }
        Ok(chosen)
    }

    /// For each row of the list, a control in it that may be this target.
    pub(crate) fn holders<'a>(&self, candidates: &'a [Candidate]) -> Result<Vec<&'a Candidate>, Miss> {
        let may_be = |candidate: &&Candidate| {
            candidate.element.row.is_some()
                && self.is_on_site(candidate)
                && (self.is_named(candidate) || self.is_renamed(candidate))
        };
        let mut holders: Vec<_> = candidates.iter().filter(may_be).collect();
        let in_section = |holder: &&Candidate| fits(&self.section, &holder.element.section);
        if holders.iter().any(in_section) {
            holders.retain(in_section);
        } else if self.name.is_empty() && self.column.is_empty() && !self.section.is_empty() {
            // Links that only share the shape of their address may be any list's.
            holders.clear();
        } else if holders.iter().any(|holder| holder.element.section != holders[0].element.section) && self.in_row {
            return Err(Miss::Doubt(format!("The page has several lists, and none is called “{}”.", self.section)));
        }
        holders.dedup_by(|a, b| a.shares_row_with(b));
        Ok(holders)
    }

    fn choose_among<'a>(&self, pool: Vec<&'a Candidate>, by_row: bool) -> Result<&'a Candidate, Miss> {
        let (mut named, others): (Vec<_>, Vec<_>) = pool.into_iter().partition(|candidate| self.is_named(candidate));
        if named.is_empty() {
            named = others.into_iter().filter(|candidate| self.is_renamed(candidate)).collect();
        } else if !named.iter().any(|candidate| self.does_the_same(candidate))
            && let Some(rival) = others.iter().find(|candidate| self.does_the_same(candidate))
        {
            let (name, rival) = (&named[0].element.name, &rival.element.name);
            return Err(Miss::Doubt(format!("“{name}” has its name, but “{rival}” does what it did.")));
        }
        if self.has_namesake && !by_row && !named.is_empty() {
            named.retain(|candidate| self.agreements(candidate) > 0);
            if named.is_empty() {
                return Err(Miss::Doubt("A control has its name, but is not in its place.".to_owned()));
            }
        }
        let bare_name = self.name.replace(ANYTHING, " ");
        let clues: [&dyn Fn(&Candidate) -> bool; 6] = [
            &|candidate| self.does_the_same(candidate),
            &|candidate| same(&bare_name, &candidate.element.name),
            &|candidate| self.shares(candidate, "test_id"),
            &|candidate| fits(&self.section, &candidate.element.section),
            &|candidate| !self.column.is_empty() && same(&self.column, &candidate.element.column),
            &|candidate| self.frame.is_some() && self.frame == frame_of(&candidate.element),
        ];
        clues.into_iter().for_each(|clue| narrow(&mut named, |candidate| clue(candidate)));
        match named[..] {
            [] => Err(Miss::Absent),
            [first, ..] if named[1..].iter().all(|other| first.is_equivalent_to(other)) => Ok(first),
            _ => Err(Miss::Doubt(format!("{} fit, and nothing tells them apart.", count(named.len(), "control")))),
        }
    }

    fn is_on_site(&self, candidate: &Candidate) -> bool {
        let site = Url::parse(&candidate.element.page).ok().and_then(|page| site_of(&page));
        candidate.notice.is_none() && (self.site.is_none() || site.is_none() || site == self.site)
    }

    fn rows_among<'a>(&self, holders: &[&'a Candidate], current: Option<&Listed>) -> Vec<&'a Candidate> {
        let says = |its: &Row, (column, pattern): (&String, &String)| match rows::cell(its, column) {
            Some(text) if column.parse::<usize>().is_err() => fits(pattern, &text),
            _ => rows::texts(its).any(|text| fits(pattern, text) || rows::is_code(pattern) && mentions(text, pattern)),
        };
        let mut found: Vec<_> = holders.iter().map(|holder| (*holder, holder.listed())).collect();
        found.retain(|(_, its)| self.row.iter().all(|cell| says(&its.row, cell)));
        if let Some(current) = current.filter(|_| self.in_row) {
            found.retain(|(_, its)| its.continues(&current.row));
            narrow(&mut found, |(_, its)| its.row == current.row);
            narrow(&mut found, |(_, its)| its.destination == current.destination);
        }
        found.into_iter().map(|(holder, _)| holder).collect()
    }

    /// A target with no name is one whose name differs from row to row.
    fn is_named(&self, candidate: &Candidate) -> bool {
        let Element { name, column, role, .. } = &candidate.element;
        match self.name.is_empty() {
            false => fits(&self.name, name) && (*role == "radio") == (self.role == "radio"),
            true if self.attributes.contains_key("href") => self.shares(candidate, "href"),
            true => {
                *role == self.role
                    && if self.column.is_empty() { self.in_row || name.is_empty() } else { same(&self.column, column) }
            }
        }
    }

    /// It leads where the target led, or sends the same form, or is sent under the same name.
    fn does_the_same(&self, candidate: &Candidate) -> bool {
        let is_field = ROLES[1].contains(&self.role.as_str()) || ["checkbox", "switch"].contains(&self.role.as_str());
        self.shares(candidate, "href")
            || self.shares(candidate, "submits")
            || (is_field && self.shares(candidate, "name"))
    }

    /// An id alone shows nothing, as redesigns hand those to other controls.
    fn is_renamed(&self, candidate: &Candidate) -> bool {
        let Element { name, label, attributes, .. } = &candidate.element;
        let is_alike = self.attributes.get("type") == attributes.get("type");
        let is_reworded = !self.name.is_empty() && (mentions(name, &self.name) || mentions(&self.name, name));
        let swapped = !self.label.is_empty() && same(&self.label, name) || !label.is_empty() && fits(&self.name, label);
        is_alike && (self.does_the_same(candidate) || swapped || is_reworded && self.shares(candidate, "test_id"))
    }

    /// How many of its descriptions besides the name fit.
    fn agreements(&self, candidate: &Candidate) -> usize {
        let Element { section, label, .. } = &candidate.element;
        let shared = ["href", "submits", "name", "test_id", "id"].map(|key| self.shares(candidate, key));
        let worded =
            [(&self.section, section), (&self.label, label)].map(|(own, its)| !own.is_empty() && fits(own, its));
        shared.into_iter().chain(worded).filter(|agrees| *agrees).count()
    }

    fn shares(&self, candidate: &Candidate, key: &str) -> bool {
        let values = self.attributes.get(key).zip(candidate.element.attributes.get(key));
        values.is_some_and(|(pattern, value)| fits_exactly(pattern, value))
    }
}

/// Keeps those that pass, unless none does.
fn narrow<T>(items: &mut Vec<T>, passes: impl Fn(&T) -> bool) {
    if items.iter().any(&passes) {
        items.retain(passes);
    }
}

impl Candidate {
    pub(crate) fn listed(&self) -> Listed {
        let Element { row, attributes, .. } = &self.element;
        let destination = attributes.get("href").or(attributes.get("submits")).cloned();
        Listed { row: row.clone().unwrap_or_default(), destination }
    }

    fn shares_row_with(&self, other: &Self) -> bool {
        self.row_number == other.row_number && self.element.page == other.element.page
    }

    /// Two links to one address, such as one in the header and one in the footer.
    fn is_equivalent_to(&self, other: &Self) -> bool {
        let [own, its] = [self, other].map(|candidate| candidate.element.attributes.get("href"));
        own.is_some() && own == its
    }
}

pub(crate) fn frame_of(element: &Element) -> Option<String> {
    let page = Url::parse(&element.page).ok().filter(|_| element.in_frame)?;
    Some(crate::text::without_numbers(page.path()))
}
