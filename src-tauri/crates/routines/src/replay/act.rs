//! One try at one step: the call that it comes to on the page as it is now.

use errand_agent::CallResult;
use serde_json::{Value, json};

use super::finding::is_obstructed;
use super::mandate::Scope;
use super::{Halt, Replay};
use crate::template::Medium;
use crate::{Action, Step};

impl Replay {
    pub(super) async fn attempt(&mut self, step: &mut Step) -> Result<(), Halt> {
        match &mut step.action {
            Action::Each(each) => return self.repeat(each).await,
            Action::Read(place) => return self.read(place, step.optional).await,
            Action::Table(table) => return self.save_table(table).await,
            Action::SignIn { username } => return self.sign_in(username.as_deref()).await,
            Action::Model { .. } => return self.leave_to_model(step).await,
            _ => {}
        }
        let result = match self.act(step).await {
            Err(Halt::Broken(cause)) if is_obstructed(&cause) && self.clear_notice().await? => self.act(step).await,
            result => result,
        }?;
        match &step.action {
            Action::Document { path, .. } => self.keep_file(&self.fill(path, Medium::FileName)?),
            _ => result.output.trace.iter().flat_map(|trace| &trace.after.file).for_each(|file| self.keep_file(file)),
        }
        match self.verify(step, &result).await {
            Err(Halt::Broken(cause)) if step.consequence.is_some() => {
                Err(Halt::Final(format!("It was done, and may have gone through. {cause}")))
            }
            verdict => verdict,
        }
    }

    async fn act(&mut self, step: &Step) -> Result<CallResult, Halt> {
        let target = match step.action.target() {
            Some(target) => Value::from(self.locate(step, target).await?.reference),
            None => Value::Null,
        };
        if self.terms.dry_run && step.consequence.is_some() {
            return Err(Halt::Rehearsed);
        }
        let text = |template: &String| self.fill(template, Medium::Text);
        let texts = |templates: &[String]| templates.iter().map(text).collect::<Result<Vec<_>, _>>();
        let (tool, arguments) = match &step.action {
            Action::Open { url, new_tab: false } => {
                ("browser_navigate", json!({"url": self.fill(url, Medium::Address)?}))
            }
            Action::Open { url, .. } => {
                ("browser_tabs", json!({"action": "new", "url": self.fill(url, Medium::Address)?}))
            }
            Action::Click { double: true, .. } => ("browser_click", json!({"target": target, "doubleClick": true})),
            Action::Click { .. } => ("browser_click", json!({"target": target})),
            Action::Hover { .. } => ("browser_hover", json!({"target": target})),
            Action::Type { text: typed, submit, .. } => {
                ("browser_type", json!({"target": target, "text": text(typed)?, "submit": submit}))
            }
            Action::Choose { options, .. } => {
                ("browser_select_option", json!({"target": target, "values": texts(options)?}))
            }
            Action::Tick { on, .. } => ("browser_fill_form", json!({"fields": [{"target": target, "value": on}]})),
            Action::Upload { files, .. } => ("browser_file_upload", json!({"target": target, "paths": texts(files)?})),
            Action::Document { path, content, formulas, locale } => {
                let (path, content) = (self.fill(path, Medium::FileName)?, self.fill(content, Medium::Markdown)?);
                ("create_document", json!({"path": path, "content": content, "formulas": formulas, "locale": locale}))
            }
            Action::Tool { name, arguments } => (name.as_str(), arguments.clone().into()),
            Action::Each(_) | Action::Read(_) | Action::Table(_) | Action::SignIn { .. } | Action::Model { .. } => {
                return Err(Halt::Final("It is not a single call.".to_owned()));
            }
        };
        self.call(Scope::of(step, self.is_off_course), tool, arguments).await
    }

    /// A kept sign-in is tried first, then the saved login, and then the person is asked. A refusal is never retried.
    async fn sign_in(&mut self, username: Option<&str>) -> Result<(), Halt> {
        let username = username.map(|username| self.fill(username, Medium::Text)).transpose()?;
        for round in 0..2 {
            if !matches!(self.context.sign_in_form().await, Ok(Some(_))) {
                return if round == 0 { Err(Halt::Absent("The page asks for no sign-in.".to_owned())) } else { Ok(()) };
            }
            self.clear_notice().await?;
            let result = match self.call(Scope::Aside, "browser_login", json!({"username": username})).await {
                Err(Halt::Broken(cause)) if cause.contains("request_credentials") => {
                    self.call(Scope::Aside, "request_credentials", json!({})).await
                }
                result => result,
            };
            match result {
                Ok(result) if result.output.summary.starts_with("Resumed") => {}
                Ok(_) => return Ok(()),
                Err(Halt::Broken(cause)) => {
                    return Err(Halt::Final(cause.split(" If it ").next().unwrap_or_default().to_owned()));
                }
                Err(halt) => return Err(halt),
            }
        }
        Ok(())
    }
}
