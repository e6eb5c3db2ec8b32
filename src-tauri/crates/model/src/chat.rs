//! One model of a service: asks for a reply, and asks again while that may help.

use std::time::Duration;

use async_trait::async_trait;
use errand_agent::{Message, Model, Progress, Prompt, ToolSchema};
use errand_protocol::{Effort, Error, ModelReply, ToolCalls};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio::time::timeout;

use crate::Service;
use crate::assembly::{Assembly, Report};
use crate::concession::{Concession, Terms};
use crate::dialect::Exchange;
use crate::failure::Failure;
use crate::provider::Provider;
use crate::request::Request;
use crate::survey::Survey;

/// After this much silence, and each time again, the person is told that the model is still at work.
const QUIET: Duration = Duration::from_secs(4);

pub struct ChatModel {
    service: Service,
    options: ChatOptions,
    /// Those that have led to a reply, so that later steps start from them.
    terms: Mutex<Terms>,
}

#[derive(Clone, Debug, Default)]
pub struct ChatOptions {
    pub name: String,
    pub temperature: Option<f64>,
    /// Whether the model may be sent images.
    pub vision: bool,
    pub effort: Option<Effort>,
    /// `None` uses the service's tool calling, unless it says that it has none.
    pub tool_calls: Option<ToolCalls>,
    pub context_tokens: Option<u32>,
}

#[async_trait]
impl Model for ChatModel {
    async fn reply(&self, prompt: &Prompt, report: &(dyn Fn(Progress) + Send + Sync)) -> Result<ModelReply, Error> {
        let mut retries = 0;
        loop {
            let failure = match self.attend(prompt, report).await {
                Ok(reply) => return Ok(reply),
                Err(Failure::Empty) if retries > 0 && self.service.provider() == Provider::LmStudio => Failure::Full,
                Err(failure) => failure,
            };
            let error = self.service.explain(&failure);
            let Some(delay) = failure.retry_delay(retries) else { return Err(error) };
            retries += 1;
            report(Progress::Retrying { error, attempt: retries, delay });
            tokio::time::sleep(delay).await;
        }
    }
}

impl ChatModel {
    pub fn new(service: Service, options: ChatOptions) -> Self {
        Self { service, options, terms: Mutex::default() }
    }

    /// Like `new`, but first asks a server that is not known by its address for what `options` leave open.
    pub async fn surveyed(mut service: Service, mut options: ChatOptions) -> Self {
        let survey = Survey::of(&service, &options.name, options.context_tokens).await;
        if let Some(provider) = survey.provider {
            service = service.run_by(provider);
        }
        options.context_tokens = survey.context_tokens;
        options.vision &= survey.sees != Some(false);
        options.tool_calls = options.tool_calls.or((survey.calls_tools == Some(false)).then_some(ToolCalls::Json));
        Self::new(service, options)
    }

    pub fn options(&self) -> &ChatOptions {
        &self.options
    }

    /// Succeeds as soon as the model starts to answer a request that offers a tool. A person is waiting, so
    /// nothing is retried.
    pub async fn test_connection(&self) -> Result<(), Error> {
        let prompt = Prompt {
            system: String::new(),
            messages: vec![Message::User { text: "This is a connection test. Reply with the word OK.".to_owned() }],
            tools: vec![ToolSchema {
                name: "echo".to_owned(),
                description: "Repeats a text.".to_owned(),
                parameters: json!({"type": "object", "properties": {"text": {"type": "string"}}}),
            }],
        };
        let answering = Notify::new();
        let report = |_| answering.notify_one();
        tokio::select! {
            () = answering.notified() => Ok(()),
            reply = self.negotiate(&prompt, &report) => reply.map(drop).map_err(|failure| self.service.explain(&failure)),
        }
    }

    /// Negotiates, and says so whenever there has been nothing to show for a while.
    async fn attend(&self, prompt: &Prompt, report: Report<'_>) -> Result<ModelReply, Failure> {
        let heard = Notify::new();
        let pass_on = |progress| {
            heard.notify_one();
            report(progress);
        };
        let mut reply = std::pin::pin!(self.negotiate(prompt, &pass_on));
        let mut silence = Duration::ZERO;
        loop {
            silence = tokio::select! {
                reply = &mut reply => return reply,
                heard = timeout(QUIET, heard.notified()) => heard.map_or(silence + QUIET, |()| Duration::ZERO),
            };
            if !silence.is_zero() {
                report(Progress::Working { silence });
            }
        }
    }

    /// Asks once, and again at once for as long as the service names a part of the request that can be changed.
    async fn negotiate(&self, prompt: &Prompt, report: Report<'_>) -> Result<ModelReply, Failure> {
        let mut terms = self.terms.lock().clone();
        let author = self.service.author(&self.options.name);
        let exchange = |terms: &Terms| {
            Exchange::new(&self.service, Request::new(prompt, &self.options, terms, self.service.provider(), &author))
        };
        loop {
            let Exchange { url, body, markup, mut reader } = exchange(&terms);
            let mut assembly = Assembly::new(markup, report);
            let take = |event: Value| {
                Failure::in_body(&event).map_or_else(|| reader.take(&event, &mut assembly), Err)?;
                assembly.check()
            };
            match self.service.stream(url, &body, take).await {
                Ok(()) => {}
                Err(Failure::Cut | Failure::Silent(_)) if assembly.ending.is_some() => {}
                Err(Failure::Refused(refusal)) if assembly.size == 0 => {
                    let suggested = Concession::suggested_by(&refusal).into_iter();
                    let mut options = suggested.map(|concession| terms.with(concession, prompt));
                    terms = options.find(|terms| exchange(terms).body != body).ok_or(Failure::Refused(refusal))?;
                    continue;
                }
                Err(failure) => return Err(failure),
            }
            self.terms.lock().adopt(terms);
            let used = assembly.reply.usage.map(|usage| usage.input_tokens.saturating_add(usage.output_tokens));
            let is_full = used.zip(self.options.context_tokens).is_some_and(|(used, size)| used >= size.into());
            return match assembly.finish(prompt, &author) {
                Err(Failure::OutOfRoom) if is_full => Err(Failure::Full),
                reply => reply,
            };
        }
    }
}
