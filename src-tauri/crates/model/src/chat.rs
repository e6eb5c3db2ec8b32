//! One model of a service: asks for a reply, and asks again while that may help.

use async_trait::async_trait;
use errand_agent::{Message, Model, Progress, Prompt, ToolSchema};
use errand_protocol::{Error, ModelReply};
use parking_lot::Mutex;
use serde_json::json;
use tokio::sync::Notify;

use crate::Service;
use crate::assembly::Assembly;
use crate::failure::Failure;
use crate::request::{self, Concession};

pub struct ChatModel {
    service: Service,
    options: ChatOptions,
    /// Those that have led to a reply, so that later steps make them from the start.
    concessions: Mutex<Vec<Concession>>,
}

#[derive(Clone, Debug)]
pub struct ChatOptions {
    pub name: String,
    pub temperature: Option<f64>,
    /// Whether the model may be sent images.
    pub vision: bool,
}

type Report<'a> = &'a (dyn Fn(Progress) + Send + Sync);

#[async_trait]
impl Model for ChatModel {
    async fn reply(&self, prompt: &Prompt, report: &(dyn Fn(Progress) + Send + Sync)) -> Result<ModelReply, Error> {
        let mut retries = 0;
        loop {
            let failure = match self.negotiate(prompt, report).await {
                Ok(reply) => return Ok(reply),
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
        Self { service, options, concessions: Mutex::default() }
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

    /// Asks once, and again at once for as long as the service names a part of the request that can be changed.
    async fn negotiate(&self, prompt: &Prompt, report: Report<'_>) -> Result<ModelReply, Failure> {
        let mut concessions = self.concessions.lock().clone();
        loop {
            let body = request::body(prompt, &self.options, &concessions);
            let mut assembly = Assembly::default();
            match self.service.stream(&body, |chunk| assembly.take(&chunk, report)).await {
                Ok(()) => {}
                Err(Failure::Cut | Failure::Silent(_)) if assembly.is_finished() => {}
                Err(Failure::Refused(refusal)) if !assembly.has_begun() => {
                    let mut options = Concession::suggested_by(&refusal).into_iter();
                    let changes_request = |concession: &Concession| {
                        request::body(prompt, &self.options, &[&concessions[..], &[*concession]].concat()) != body
                    };
                    let concession = options.find(changes_request).ok_or(Failure::Refused(refusal))?;
                    concessions.push(concession);
                    continue;
                }
                Err(failure) => return Err(failure),
            }
            *self.concessions.lock() = concessions;
            return assembly.finish(prompt);
        }
    }
}
