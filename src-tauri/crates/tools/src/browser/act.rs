//! Tools that click, type, choose and answer.

use async_trait::async_trait;
use errand_agent::{Intent, ToolOutput};
use errand_browser::{Aimed, Entry, Gesture, Modifiers, Typing};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::pointer::Button;
use super::report::{Failure, spoken};
use super::{Call, Page};
use crate::words::{clip, count, quoted};

const MOST_FIELDS: usize = 100;
const MOST_PRESSES: usize = 200;

/// Click an element. It is scrolled to first.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Click {
    /// A ref such as e12, or a unique CSS selector
    #[serde(alias = "ref")]
    target: String,
    #[serde(default)]
    double_click: bool,
    #[serde(default)]
    button: Button,
    #[serde(default)]
    modifiers: Vec<String>,
}

#[async_trait]
impl Call for Click {
    const NAME: &'static str = "browser_click";

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        let mut work = page.work();
        let name = work.add(Aimed::Target(&self.target), Gesture::Press).await?;
        work.intent(format!("{} {name}", if self.double_click { "Double-clicking" } else { "Clicking" }))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let click = errand_browser::Click {
            button: self.button.into(),
            count: if self.double_click { 2 } else { 1 },
            modifiers: Modifiers::parse(self.modifiers.iter().map(String::as_str))?,
            ..errand_browser::Click::default()
        };
        let done = if self.double_click { "Double-clicked {}" } else { "Clicked {}" };
        page.acted(done, page.context.click(&self.target, click).await?).await
    }
}

/// Replace the text or value of a field, date or slider. `submit` then presses Enter.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Type {
    #[serde(alias = "ref")]
    target: String,
    #[serde(deserialize_with = "as_text")]
    text: String,
    #[serde(default)]
    submit: bool,
    #[serde(default)]
    slowly: bool,
}

/// Models write `5` and `true` where text is asked for, and mean the same.
pub(super) fn as_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    scalar(Value::deserialize(deserializer)?).ok_or_else(|| serde::de::Error::custom("expected text"))
}

pub(super) fn scalar(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

#[async_trait]
impl Call for Type {
    const NAME: &'static str = "browser_type";

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        page.typing(Aimed::Target(&self.target), &self.text, self.submit).await
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let typing = Typing { submit: self.submit, slowly: self.slowly };
        page.typed(&self.text, typing, page.context.type_into(&self.target, &self.text, typing).await?).await
    }
}

impl Page {
    pub(super) async fn typing(&self, aimed: Aimed<'_>, text: &str, submit: bool) -> Result<Intent, Failure> {
        let mut work = self.work();
        let name = work.add_typing(aimed, text, submit).await?;
        let enter = if submit { " and pressing Enter" } else { "" };
        let intent = work.intent(format!("Typing {} into {name}{enter}", quoted(text)))?;
        Ok(if intent.values.iter().any(|shown| shown.value == text) { intent } else { intent.showing("Text", text) })
    }

    pub(super) async fn typed(
        &self,
        text: &str,
        typing: Typing,
        outcome: errand_browser::Outcome,
    ) -> Result<ToolOutput, Failure> {
        let enter = if typing.submit { " and pressed Enter" } else { "" };
        let summary = format!("Typed {} into {}{enter}", quoted(text), spoken(&outcome.target));
        self.report(Some(format!("Typed into {}{enter}.", outcome.target)), summary, outcome).await
    }
}

/// Fill several fields of any kind at once. A checkbox or radio takes "true" or "false".
#[derive(Deserialize, JsonSchema)]
pub(super) struct FillForm {
    fields: Vec<Field>,
}

#[derive(Deserialize, JsonSchema)]
struct Field {
    #[serde(alias = "ref")]
    target: String,
    #[serde(deserialize_with = "as_text")]
    value: String,
}

#[async_trait]
impl Call for FillForm {
    const NAME: &'static str = "browser_fill_form";

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        if !(1..=MOST_FIELDS).contains(&self.fields.len()) {
            return Err(Failure::Told(format!("Give from 1 to {MOST_FIELDS} fields.")));
        }
        let (mut work, mut values) = (page.work().writing(true), Vec::new());
        for Field { target, value } in &self.fields {
            // A field may appear only once an earlier one is filled. Filling reports one that never does.
            let name = work.add(Aimed::Target(target), Gesture::Type(value)).await.unwrap_or_else(|_| target.clone());
            values.push((name, value));
        }
        let intent = work.intent(format!("Filling in {}", count(self.fields.len(), "field")))?;
        Ok(values.into_iter().fold(intent, |intent, (name, value)| intent.showing(&name, value)))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let entries: Vec<_> = self.fields.into_iter().map(|Field { target, value }| Entry { target, value }).collect();
        page.acted(&format!("Filled in {}", count(entries.len(), "field")), page.context.fill(&entries).await?).await
    }
}

/// Choose options by their labels in any kind of dropdown or list.
#[derive(Deserialize, JsonSchema)]
pub(super) struct SelectOption {
    #[serde(alias = "ref")]
    target: String,
    values: Vec<String>,
}

#[async_trait]
impl Call for SelectOption {
    const NAME: &'static str = "browser_select_option";

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        if !(1..=MOST_FIELDS).contains(&self.values.len()) {
            return Err(Failure::Told(format!("Give from 1 to {MOST_FIELDS} values.")));
        }
        let (mut work, values) = (page.work(), self.values.join(", "));
        let name = work.add(Aimed::Target(&self.target), Gesture::Type(&values)).await?;
        work.intent(format!("Choosing {} in {name}", quoted(&values)))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let outcome = page.context.select(&self.target, &self.values).await?;
        let summary = format!("Chose {} in {}", quoted(&self.values.join(", ")), spoken(&outcome.target));
        page.report(Some(format!("Selected in {}.", outcome.target)), summary, outcome).await
    }
}

/// Press a key or chord, such as Enter, ArrowDown or Control+a, where the focus is.
#[derive(Deserialize, JsonSchema)]
pub(super) struct PressKey {
    key: String,
    times: Option<usize>,
}

impl PressKey {
    fn words(&self) -> String {
        let times = self.times.filter(|times| *times > 1).map(|times| format!(" {times} times")).unwrap_or_default();
        format!("{}{times}", clip(&self.key, 40))
    }
}

#[async_trait]
impl Call for PressKey {
    const NAME: &'static str = "browser_press_key";

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        let mut work = page.work();
        let name = work.add(Aimed::Focus, Gesture::Key(&self.key.parse()?)).await?;
        work.intent(format!("Pressing {} in {name}", self.words()))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let times = self.times.unwrap_or(1);
        if !(1..=MOST_PRESSES).contains(&times) {
            return Err(Failure::Told(format!("`times` is from 1 to {MOST_PRESSES}.")));
        }
        let outcome = page.context.press(&self.key.parse()?, times).await?;
        page.acted(&format!("Pressed {}", self.words()), outcome).await
    }
}

/// Accept or dismiss the open alert, confirm or prompt.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct HandleDialog {
    accept: bool,
    prompt_text: Option<String>,
}

#[async_trait]
impl Call for HandleDialog {
    const NAME: &'static str = "browser_handle_dialog";

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        let dialog = page.context.status().borrow().dialog.clone();
        match dialog.filter(|dialog| self.accept && ["confirm", "prompt"].contains(&dialog.kind.as_str())) {
            Some(dialog) => {
                let work =
                    page.work().with_button("OK", &clip(&dialog.message, 1000)).writing(self.prompt_text.is_some());
                let intent = work.intent("Accepting the page's dialog")?;
                Ok(self.prompt_text.iter().fold(intent, |intent, text| intent.showing("Text", text)))
            }
            None => {
                page.interact(if self.accept { "Accepting the page's dialog" } else { "Dismissing the page's dialog" })
            }
        }
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let outcome = page.context.answer_dialog(self.accept, self.prompt_text.as_deref()).await?;
        page.acted(if self.accept { "Accepted the page's dialog" } else { "Dismissed the page's dialog" }, outcome)
            .await
    }
}
