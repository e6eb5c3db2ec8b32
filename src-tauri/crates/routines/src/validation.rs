//! Reading a routine's file, which a person may have edited or been sent.

use std::collections::BTreeSet;

use errand_protocol::{Error, ErrorCode};
use jiff::civil::Date;
use serde_json::Value;
use url::Url;

use crate::format::{FORMAT, number_steps};
use crate::template::{DOWNLOAD, ROW, names_in};
use crate::{Action, Routine, Step, dates};

/// In bytes.
pub const LARGEST_ROUTINE: usize = 2_000_000;
const MOST_STEPS: usize = 2_000;
const MOST_PARAMETERS: usize = 100;

impl Routine {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let invalid = |cause: String| Error::new(ErrorCode::InvalidInput, cause, "Correct the routine's file.");
        if text.len() > LARGEST_ROUTINE {
            return Err(invalid("A routine's file can be 2 MB at most.".to_owned()));
        }
        let file: Value =
            serde_json::from_str(text).map_err(|error| invalid(format!("This is not valid JSON: {error}.")))?;
        match file["format"].as_u64() {
            None | Some(0) => return Err(invalid("This is not a routine: it has no \"format\" number.".to_owned())),
            Some(format) if format > FORMAT.into() => {
                let cause = format!("This routine is in format {format}, which a newer Errand wrote.");
                return Err(Error::new(ErrorCode::InvalidInput, cause, "Update Errand to use it."));
            }
            Some(_) => {}
        }
        let mut routine: Self = serde_path_to_error::deserialize(file).map_err(|error| {
            let path = error.path().to_string();
            let step = path.strip_prefix("steps[").and_then(|rest| rest.split(']').next()?.parse::<usize>().ok());
            let place = step.map_or(format!("At {path}"), |index| format!("In step {}", index + 1));
            invalid(format!("{place}: {:.300}.", error.inner().to_string()))
        })?;
        number_steps(&mut routine.steps, "");
        routine.check().map_err(invalid).map(|()| routine)
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        if !(1..=MOST_STEPS).contains(&self.all_steps().count()) || self.parameters.len() > MOST_PARAMETERS {
            return Err(format!("A routine has from 1 to {MOST_STEPS} steps, and up to {MOST_PARAMETERS} parameters."));
        }
        let mut known = BTreeSet::from([DOWNLOAD]);
        for parameter in &self.parameters {
            add_name(&parameter.name, &mut known)?;
            if let Some(format) = &parameter.date_format {
                let written = dates::write(Date::constant(2027, 1, 1), format);
                written.ok_or_else(|| format!("“{format:.40}” is not a format for a date, such as %Y-%m-%d."))?;
                parameter.resolve(&parameter.default, Date::constant(2027, 1, 1)).map_err(|error| error.cause)?;
            }
        }
        self.steps.iter().try_for_each(|step| check_step(step, false, &mut known))
    }
}

fn add_name<'a>(name: &'a str, known: &mut BTreeSet<&'a str>) -> Result<(), String> {
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return Err(format!("“{name:.40}” cannot be a name: use letters, digits and underscores."));
    }
    if known.insert(name) { Ok(()) } else { Err(format!("The name {name} is used twice.")) }
}

fn check_step<'a>(step: &'a Step, in_each: bool, known: &mut BTreeSet<&'a str>) -> Result<(), String> {
    let fault = |fault: &str| Err(format!("In step {}: {fault}", step.number));
    match &step.action {
        Action::Each(_) if in_each => return fault("one “each” cannot stand inside another."),
        Action::Each(each) if each.row_target().is_none() => return fault("none of its steps has an “in_row” target."),
        Action::Each(each) => each.steps.iter().try_for_each(|inner| check_step(inner, true, known))?,
        Action::Open { url, .. } if !has_fixed_site(url) => {
            return fault("the address must start with http:// or https:// and a host with no parameter in it.");
        }
        Action::Read(place) => add_name(&place.name, known).or_else(|cause| fault(&cause))?,
        _ => {}
    }
    match step.action.target() {
        Some(target) if target.role.is_empty() => return fault("its target has no role."),
        Some(target) if target.in_row && !in_each => return fault("“in_row” has a meaning only inside “each”."),
        _ => {}
    }
    let has_row = in_each || matches!(step.action, Action::Each(_));
    let is_known = |name: &&str| known.contains(name) || (has_row && name.starts_with(ROW));
    match templates_of(step).iter().flat_map(|template| names_in(template)).find(|name| !is_known(name)) {
        Some(name) => fault(&format!("{{{name}}} is neither a parameter nor a value that has been read.")),
        None => Ok(()),
    }
}

/// No value may choose the site.
fn has_fixed_site(address: &str) -> bool {
    let fixed = address.split_once('{').map_or(address, |(start, _)| start);
    let ends_host = fixed == address || fixed.split_once("://").is_some_and(|(_, rest)| rest.contains(['/', '?', '#']));
    ends_host && Url::parse(fixed).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

/// Every text of the step's own. A tool's arguments are not templates, so no value can become a command or a script.
fn templates_of(step: &Step) -> Vec<String> {
    fn gather(value: Value, texts: &mut Vec<String>) {
        match value {
            Value::String(text) => texts.push(text),
            Value::Array(items) => items.into_iter().for_each(|item| gather(item, texts)),
            Value::Object(fields) => fields
                .into_iter()
                .filter(|(name, _)| !["steps", "arguments"].contains(&name.as_str()))
                .for_each(|(_, field)| gather(field, texts)),
            _ => {}
        }
    }
    let mut texts = Vec::new();
    gather(serde_json::to_value(step).unwrap_or_default(), &mut texts);
    texts
}
