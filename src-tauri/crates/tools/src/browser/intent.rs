//! Describes input to a page for the gate: the controls that it would work, and what the person is shown of them.

use errand_agent::Intent;
use errand_browser::{Aimed, Control, Examination, Gesture};
use errand_policy::{Effect, FieldKind};
use errand_protocol::CardValue;

use super::Page;
use super::limits::to_policy;
use super::report::{Failure, spoken};

/// Input that is being described. The browser lets through all that is examined, so all of it must be judged.
pub(super) struct Work<'a> {
    page: &'a Page,
    controls: Vec<Control>,
    writes: bool,
}

impl Page {
    pub(super) fn work(&self) -> Work<'_> {
        Work { page: self, controls: Vec::new(), writes: false }
    }

    /// For input that works no control.
    pub(super) fn interact(&self, summary: impl Into<String>) -> Result<Intent, Failure> {
        self.work().intent(summary)
    }
}

impl Work<'_> {
    /// Returns what a person would call the element.
    pub(super) async fn add(&mut self, aimed: Aimed<'_>, gesture: Gesture<'_>) -> Result<String, Failure> {
        let Examination { label, controls } = self.page.context.examine(aimed, gesture).await?;
        self.writes |= match gesture {
            Gesture::Type(_) => true,
            Gesture::Key(chord) => chord.writes(),
            Gesture::Press | Gesture::Submit(_) => false,
        };
        let named = controls.last().map(|control| control.name.clone()).filter(|name| !name.is_empty());
        self.controls.extend(controls);
        // What lies under a point may be only a part of the control that it works.
        Ok(named.filter(|_| matches!(aimed, Aimed::Point(_))).unwrap_or_else(|| spoken(&label)))
    }

    /// Typing, and the Enter that may follow it.
    pub(super) async fn add_typing(&mut self, aimed: Aimed<'_>, text: &str, submit: bool) -> Result<String, Failure> {
        let name = self.add(aimed, Gesture::Type(text)).await?;
        if submit {
            self.add(aimed, Gesture::Submit(text)).await?;
        }
        Ok(name)
    }

    /// For a button that the browser draws, such as a dialog's.
    pub(super) fn with_button(mut self, name: &str, dialog: &str) -> Self {
        let [page, role, name, dialog] =
            [&self.page.context.url().unwrap_or_default(), "button", name, dialog].map(str::to_owned);
        self.controls.push(Control { page, role, heading: name.clone(), name, dialog, ..Control::default() });
        self
    }

    pub(super) fn writing(self, writes: bool) -> Self {
        Self { writes: self.writes || writes, ..self }
    }

    pub(super) fn intent(self, summary: impl Into<String>) -> Result<Intent, Failure> {
        let controls: Option<Vec<_>> = self.controls.into_iter().map(to_policy).collect();
        let controls = controls.ok_or_else(|| Failure::Told("No page is open. Navigate to one first.".to_owned()))?;
        let mut values: Vec<CardValue> = Vec::new();
        for control in &controls {
            // Two fields of one form may be alike, and both count.
            let fresh: Vec<_> = values_of(control).filter(|value| !values.contains(value)).collect();
            values.extend(fresh);
        }
        let effect = Effect::Interact { page: self.page.url(), controls, writes: self.writes };
        Ok(Intent { effect, summary: summary.into(), values })
    }
}

fn values_of(control: &errand_policy::Control) -> impl Iterator<Item = CardValue> {
    let action = control.form.as_ref().and_then(|form| form.action.as_ref());
    let elsewhere = action.filter(|action| action.has_host() && action.origin() != control.page.origin());
    let mut values = vec![
        ("The page asks".to_owned(), control.dialog.clone()),
        ("For".to_owned(), control.record.clone()),
        ("Opens".to_owned(), control.link.as_ref().map(ToString::to_string).unwrap_or_default()),
        ("Sent to".to_owned(), elsewhere.map(ToString::to_string).unwrap_or_default()),
    ];
    let (hidden, shown): (Vec<_>, Vec<_>) = control.fields.iter().partition(|field| field.kind == FieldKind::Hidden);
    values.extend(shown.iter().map(|field| (field.label.clone(), field.value.clone())));
    values.push(("Amounts shown".to_owned(), control.amounts.join("\n")));
    let hidden: Vec<_> = hidden.iter().map(|field| format!("{}: {}", field.label, field.value)).collect();
    values.push(("Hidden fields".to_owned(), hidden.join("\n")));
    values.into_iter().filter(|(_, value)| !value.is_empty()).map(|(label, value)| CardValue { label, value })
}
