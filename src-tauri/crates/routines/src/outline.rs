//! A routine in words.

use errand_protocol::{Outline, ParameterInfo, Permit, StepInfo, StepKind};
use jiff::civil::Date;

use crate::format::{Check, Condition, Each, Parameter, Target, Test};
use crate::text::ANYTHING;
use crate::{Action, Routine, Step};

impl Routine {
    /// `allowed` are the lasting permits, among which those for its steps are looked for.
    pub fn outline(&self, name: &str, allowed: &[Permit], today: Date) -> Outline {
        let parameter = |parameter: &Parameter| ParameterInfo {
            name: parameter.name.clone(),
            default: parameter.default.clone(),
            is_date: parameter.date_format.is_some(),
            is_file: parameter.file,
            today: parameter.resolve(&parameter.default, today).unwrap_or_default(),
        };
        let step = |step: &Step| StepInfo {
            number: step.number.clone(),
            kind: step.kind(),
            sentence: step.sentence(),
            check: step.check_in_words(),
            optional: step.optional,
            consequence: step.consequence,
            allowed: self.permits_for(name, step).iter().any(|permit| allowed.contains(permit)),
        };
        let value = |step: &Step| if let Action::Read(place) = &step.action { Some(place.name.clone()) } else { None };
        Outline {
            task: self.task.clone(),
            parameters: self.parameters.iter().map(parameter).collect(),
            steps: self.all_steps().map(step).collect(),
            values: self.steps.iter().filter_map(value).collect(),
            sites: self.sites(),
        }
    }

    /// What lets all of its consequential steps run unasked.
    pub fn permits(&self, name: &str) -> Vec<Permit> {
        self.all_steps().flat_map(|step| self.permits_for(name, step)).collect()
    }

    fn permits_for(&self, name: &str, step: &Step) -> Vec<Permit> {
        let Some(consequence) = step.consequence else { return Vec::new() };
        let sites = step.site().map_or_else(|| self.sites(), |site| vec![site]);
        let permit = |site| Permit::Step { routine: name.to_owned(), step: step.digest(), site, consequence };
        sites.into_iter().map(permit).collect()
    }
}

impl Step {
    pub(crate) fn sentence(&self) -> String {
        match &self.action {
            Action::Open { url, new_tab } => {
                let address = url.split_once("://").map_or(url.as_str(), |(_, rest)| rest).trim_end_matches('/');
                format!("Open {address}{}", if *new_tab { " in a new tab" } else { "" })
            }
            Action::SignIn { username: Some(username) } => format!("Sign in as {username}"),
            Action::SignIn { username: None } => "Sign in with the saved login".to_owned(),
            Action::Click { target, double } => {
                format!("{} {}", if *double { "Double-click" } else { "Click" }, target.in_words())
            }
            Action::Hover { target } => format!("Point at {}", target.in_words()),
            Action::Type { target, text, submit } => {
                format!(
                    "Type {} into {}{}",
                    quoted(text),
                    target.in_words(),
                    if *submit { " and press Enter" } else { "" }
                )
            }
            Action::Choose { target, options } => {
                format!("Choose {} in {}", quoted(&options.join(", ")), target.in_words())
            }
            Action::Tick { target, on } => format!("{} {}", if *on { "Tick" } else { "Untick" }, target.in_words()),
            Action::Upload { files, .. } => format!("Upload {}", files.join(", ")),
            Action::Each(each) => {
                let noting = each.collect.as_ref().map(|collection| format!(", noting each in {}", collection.file));
                format!("For {}{}", each.rule(), noting.unwrap_or_default())
            }
            Action::Read(place) if place.column.is_empty() => {
                format!("Read {{{}}} beside {}", place.name, quoted(&place.label))
            }
            Action::Read(place) => {
                format!("Read {{{}}} under “{}” in the row of {}", place.name, place.column, quoted(&place.label))
            }
            Action::Table(table) if table.conditions.is_empty() && table.columns.is_empty() => {
                format!("Save the list as {}", table.file)
            }
            Action::Table(table) if table.conditions.is_empty() => {
                format!("Save the table of {} as {}", table.columns.join(", "), table.file)
            }
            Action::Table(table) => format!("Save the rows{} as {}", clauses(&table.conditions), table.file),
            Action::Document { path, .. } => format!("Make {}", path.rsplit('/').next().unwrap_or(path)),
            Action::Model { task } => format!("Ask the model: {:.200}", task.lines().next().unwrap_or_default()),
            Action::Tool { name, arguments } => {
                let given = |key: &str| arguments.get(key).and_then(|value| value.as_str()).unwrap_or_default();
                match name.as_str() {
                    "browser_navigate_back" => "Go back".to_owned(),
                    "browser_press_key" => format!("Press {}", given("key")),
                    "browser_handle_dialog" if arguments.get("accept") == Some(&true.into()) => {
                        "Accept the page's dialog".to_owned()
                    }
                    "browser_handle_dialog" => "Dismiss the page's dialog".to_owned(),
                    "browser_pdf_save" => "Save the page as a PDF".to_owned(),
                    "browser_take_screenshot" => "Save a picture of the page".to_owned(),
                    "browser_tabs" if given("action") == "close" => "Close a tab".to_owned(),
                    "browser_tabs" => "Switch tabs".to_owned(),
                    "browser_wait_for" => format!("Wait for “{}{}”", given("text"), given("textGone")),
                    "request_takeover" => format!("Wait for you: {}", given("reason")),
                    "present_file" => format!("Hand over {}", given("path")),
                    "set_cells" => format!("Set cells in {}", given("path")),
                    "replace_text" | "edit_file" => format!("Change text in {}", given("path")),
                    "write_file" => format!("Write {}", given("path")),
                    "split_pdf" => format!("Split {}", given("path")),
                    "merge_pdfs" => format!("Merge PDFs into {}", given("output")),
                    "shell" => format!("Run {:.200}", given("command")),
                    _ => format!("Call {name} with {:.200}", serde_json::Value::from(arguments.clone()).to_string()),
                }
            }
        }
    }

    fn kind(&self) -> StepKind {
        match &self.action {
            Action::Open { .. } => StepKind::Open,
            Action::SignIn { .. } => StepKind::SignIn,
            Action::Click { .. } | Action::Hover { .. } => StepKind::Click,
            Action::Type { .. } | Action::Choose { .. } | Action::Tick { .. } | Action::Upload { .. } => StepKind::Fill,
            Action::Each(_) => StepKind::Repeat,
            Action::Read(_) => StepKind::Read,
            Action::Table(_) | Action::Document { .. } => StepKind::File,
            Action::Model { .. } => StepKind::Model,
            Action::Tool { .. } => StepKind::Other,
        }
    }

    /// Some things are checked for every step of a kind.
    pub(crate) fn check_in_words(&self) -> Option<String> {
        let Check { path, heading, shows, download, dialog, change } = &self.then;
        let own = match &self.action {
            Action::Type { submit: false, .. } | Action::Choose { .. } | Action::Tick { .. } => {
                Some("the field holds it".to_owned())
            }
            Action::SignIn { .. } => Some("the sign-in is accepted".to_owned()),
            Action::Table(table) if table.max_rows.or(table.max_pages).is_none() => {
                Some("every row has been read".to_owned())
            }
            _ => None,
        };
        let page = heading.as_deref().map(quoted).or(path.clone());
        let parts = [
            own,
            page.map(|page| format!("the page is {page}")),
            shows.as_deref().map(|words| format!("it shows {}", quoted(words))),
            download.then(|| "a file is downloaded".to_owned()),
            dialog.then(|| "the page asks a question".to_owned()),
            change.then(|| "the page changes".to_owned()),
        ];
        let sentence = parts.into_iter().flatten().collect::<Vec<_>>().join(" and ");
        let first = sentence.chars().next()?;
        Some(first.to_uppercase().chain(sentence.chars().skip(1)).collect())
    }
}

impl Each {
    pub(crate) fn rule(&self) -> String {
        format!("each row{}{}", clauses(&self.conditions), if self.all_pages { ", on every page" } else { "" })
    }
}

impl Target {
    pub(crate) fn in_words(&self) -> String {
        let own = match (self.name.as_str(), self.column.as_str()) {
            ("", "") => format!("the {}", self.role),
            ("", column) => format!("the {} under “{column}”", self.role),
            (name, _) => quoted(name),
        };
        let row = Vec::from_iter(self.row.values().map(|text| quoted(text))).join(", ");
        match () {
            () if self.in_row => format!("{own} in that row"),
            () if !row.is_empty() => format!("{own} in the row of {row}"),
            () if self.has_namesake && !self.section.is_empty() => format!("{own} under {}", quoted(&self.section)),
            () => own,
        }
    }
}

fn clauses(conditions: &[Condition]) -> String {
    let clause = |Condition { column, test, value, .. }: &Condition| {
        let verb = match test {
            Test::Is => "is",
            Test::Contains => "has",
            Test::InMonth => "is in",
            Test::From => "is on or after",
            Test::Until => "is on or before",
        };
        let dated = !matches!(test, Test::Is | Test::Contains);
        let subject = if !column.is_empty() {
            column
        } else if dated {
            "date"
        } else {
            "text"
        };
        format!(" whose {subject} {verb} {}", quoted(value))
    };
    conditions.iter().map(clause).collect::<Vec<_>>().join(" and")
}

/// A parameter alone needs no marks.
fn quoted(text: &str) -> String {
    let text = text.trim_matches([' ', '*']).replace(ANYTHING, "…").replace('\n', " ");
    let is_parameter = text.starts_with('{') && text.find('}') == Some(text.len() - 1);
    let cut = if text.chars().nth(80).is_some() { "…" } else { "" };
    if is_parameter { text } else { format!("“{text:.80}{cut}”") }
}
