//! Tells from a control and its form whether using it pays, orders, sends, posts, deletes or changes an account.
//!
//! It goes by words and shapes, so it is a heuristic. Where it is unsure between two readings, it takes the one
//! that asks.

use errand_protocol::Consequence;
use url::Url;

use crate::words::Words;
use crate::{Control, FieldKind};

/// From the gravest, which wins where a name fits several.
const VERBS: [(&str, Consequence); 6] = [
    ("pay", Consequence::Pay),
    ("account", Consequence::Account),
    ("delete", Consequence::Delete),
    ("order", Consequence::Order),
    ("post", Consequence::Post),
    ("send", Consequence::Send),
];
const NOUNS_TOO: [(&str, Consequence); 3] =
    [("pay alone", Consequence::Pay), ("order alone", Consequence::Order), ("post alone", Consequence::Post)];
pub(crate) const CHOICES: [&str; 10] = [
    "columnheader",
    "radio",
    "option",
    "tab",
    "treeitem",
    "combobox",
    "listbox",
    "slider",
    "spinbutton",
    "menuitemradio",
];
/// A longer name is a card or a headline, unless it is on a button.
const LONGEST_COMMAND: usize = 8;
const LONGEST_LINK_COMMAND: usize = 3;

pub(crate) fn consequence_of(control: &Control) -> Option<Consequence> {
    let name = Words::of(&control.name).without("harmless");
    match control.role.as_str() {
        "link" if control.link.is_some() => of_link(control, &name),
        "textbox" | "searchbox" => of_form(control).or_else(|| of_message(control, &name)),
        // With no form to submit, a setting is saved as it is switched.
        "switch" | "checkbox" | "menuitemcheckbox" => {
            (control.form.is_none() && is_account_page(control)).then_some(Consequence::Account)
        }
        role if CHOICES.contains(&role) => of_form(control),
        role => {
            let named = (role == "button" || name.count() <= LONGEST_COMMAND).then(|| of_name(&name)).flatten();
            // In some languages a sign-in form's button says "Send".
            let named = named.filter(|named| *named != Consequence::Send || count(control, FieldKind::Password) == 0);
            if named.is_none() && name.commands("search") {
                return None;
            }
            let priced = name.commands("at a price") && control.name.contains(['$', '€', '£', '¥', '₹', '₽', '₩']);
            let named = named.or((priced && name.count() <= LONGEST_COMMAND).then_some(Consequence::Order));
            named.or_else(|| of_form(control)).or_else(|| of_surroundings(control, &name))
        }
    }
}

fn of_name(name: &Words) -> Option<Consequence> {
    let verbs = VERBS.iter().filter(|(list, _)| name.has(list));
    verbs.chain(NOUNS_TOO.iter().filter(|(list, _)| name.is(list))).map(|(_, consequence)| *consequence).next()
}

/// Most links only lead to a page about what they name. One that acts is short, and says what on in its address.
fn of_link(control: &Control, name: &Words) -> Option<Consequence> {
    let link = control.link.as_ref().filter(|link| link.origin() == control.page.origin())?;
    let acts = link.query().is_some() || link.path().contains(char::is_numeric) && link.fragment().is_none();
    let worded =
        VERBS.iter().any(|(list, _)| name.commands(list)) && name.count() <= LONGEST_LINK_COMMAND && !name.is("folder");
    of_name(name).filter(|_| worded && !control.name.contains(['(', '.']) && (acts || of_path(link).is_some()))
}

fn of_path(url: &Url) -> Option<Consequence> {
    let last = url.path_segments()?.rfind(|segment| segment.contains(char::is_alphabetic))?;
    let stem = Words::of(last.split('.').next()?);
    of_name(&stem).filter(|_| stem.count() <= 2)
}

/// What is submitted speaks for itself, whatever the button is called.
fn of_form(control: &Control) -> Option<Consequence> {
    let form = control.form.as_ref()?;
    if count(control, FieldKind::Card) > 0 {
        return Some(Consequence::Pay);
    }
    if count(control, FieldKind::NewPassword) > 0 || count(control, FieldKind::Password) > 1 {
        return Some(Consequence::Account);
    }
    if !form.posts || count(control, FieldKind::Search) > 0 {
        return None;
    }
    let written = (count(control, FieldKind::Text) + count(control, FieldKind::File) > 0).then_some(Consequence::Post);
    form.action.as_ref().filter(|_| count(control, FieldKind::Password) == 0).and_then(of_path).or(written)
}

/// Enter in a field that belongs to no button.
fn of_message(control: &Control, name: &Words) -> Option<Consequence> {
    (!control.fields.is_empty() && name.has("message field") && !name.has("search")).then_some(Consequence::Send)
}

/// For a button whose name, such as Save or OK, says only that it commits something.
fn of_surroundings(control: &Control, name: &Words) -> Option<Consequence> {
    let [submits, saves, confirms, agrees] = ["submit", "save", "confirm", "agree"].map(|list| name.commands(list));
    if !(submits || saves || confirms || agrees) || name.count() > LONGEST_COMMAND {
        return None;
    }
    let dialog = Words::of(&control.dialog).without("harmless");
    if dialog.has("cookie notice") {
        return None;
    }
    let signs_in = count(control, FieldKind::Password) == 1 && !saves;
    let filled = control.fields.iter().filter(|field| !matches!(field.kind, FieldKind::Hidden | FieldKind::Search));
    let sends = filled.count() > usize::from(!control.form.as_ref().is_some_and(|form| form.posts));
    let at_checkout = !control.amounts.is_empty() && place(control).has("payment page");
    let readings = [
        (count(control, FieldKind::Card) > 0, Consequence::Pay),
        (at_checkout && (confirms || submits), Consequence::Pay),
        (is_account_page(control) && !agrees && !signs_in, Consequence::Account),
        (count(control, FieldKind::Text) > 0 && (submits || saves), Consequence::Post),
        (submits && sends && !signs_in, Consequence::Send),
    ];
    of_name(&dialog).or_else(|| readings.iter().find(|(fits, _)| *fits).map(|(_, consequence)| *consequence))
}

fn is_account_page(control: &Control) -> bool {
    place(control).has("account page") && !Words::of(&control.dialog).has("cookie notice")
}

fn place(control: &Control) -> Words {
    Words::of(&format!("{} {}", control.heading, control.page.path()))
}

fn count(control: &Control, kind: FieldKind) -> usize {
    control.fields.iter().filter(|field| field.kind == kind).count()
}

#[cfg(test)]
mod tests;
