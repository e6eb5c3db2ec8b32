//! The tools for an outside caller with a model of its own. Its calls pass the same gate, one at a time,
//! and are logged in a thread that is created at the first.

use std::path::PathBuf;
use std::sync::Arc;

use errand_agent::{Audience, CallResult, Cutoff, Gate, History, Interruption, Journal, Room, ToolSchema, Toolbox};
use errand_protocol::{Answer, Error, ErrorCode, Question, RunStatus, ThreadId};
use tokio::sync::{mpsc, oneshot};

use crate::guard::DeskGuard;
use crate::log::OwnedLog;
use crate::recovery::take_over;
use crate::runs::Start;
use crate::toolkit::Caller;
use crate::{Engine, new_id};

/// Stands for the model's name in the log.
pub(crate) const MCP_CLIENT: &str = "MCP client";
const TITLE: &str = "Browsing for an MCP client";

pub struct ToolSession {
    tools: Vec<ToolSchema>,
    calls: mpsc::UnboundedSender<Call>,
    engine: Engine,
    thread: ThreadId,
    approval_advice: String,
}

struct Call {
    name: String,
    arguments: String,
    audience: Audience,
    reply: oneshot::Sender<Result<CallResult, Error>>,
}

struct Worker {
    engine: Engine,
    thread: ThreadId,
    gate: Gate,
    calls: mpsc::UnboundedReceiver<Call>,
}

impl Engine {
    /// Files under `upload_roots` may be uploaded. A call that needs approval, from a caller that cannot ask, is
    /// refused with `approval_advice`.
    pub fn tool_session(&self, upload_roots: Vec<PathBuf>, approval_advice: &str) -> Result<ToolSession, Error> {
        let settings = self.settings_for_run()?;
        let thread = ThreadId(new_id());
        let desk = self.0.browsers.prepare(&thread, None, &settings.browser);
        let tools = self.toolkit(&thread, &desk, &settings, Caller::Client { upload_roots });
        let toolbox = Toolbox::new(tools, &settings.disabled_tools);
        let (tools, room) = (toolbox.schemas(), Room::default());
        let gate =
            Gate { tools: toolbox, guard: DeskGuard::new(self, &desk, room, None), audience: Audience::Log, room };
        let (sender, calls) = mpsc::unbounded_channel();
        self.0.runs.spawn(Worker { engine: self.clone(), thread: thread.clone(), gate, calls }.work());
        Ok(ToolSession {
            tools,
            calls: sender,
            engine: self.clone(),
            thread,
            approval_advice: approval_advice.to_owned(),
        })
    }
}

impl ToolSession {
    pub fn tools(&self) -> &[ToolSchema] {
        &self.tools
    }

    /// Dropping this future drops the call. A question is put through `ask`, and may also be answered in the window.
    pub async fn call<Asking: Future<Output = Answer>>(
        &self,
        name: String,
        arguments: String,
        ask: Option<impl Fn(Question) -> Asking>,
    ) -> Result<CallResult, Error> {
        let (reply, result) = oneshot::channel();
        let (asked, mut questions) = mpsc::unbounded_channel();
        let audience = match ask {
            Some(_) => Audience::Caller(Box::new(move |seq, question| drop(asked.send((seq, question))))),
            None => Audience::Nobody(self.approval_advice.clone()),
        };
        // If the worker is gone, so is `reply`, and that is reported below.
        let _ = self.calls.send(Call { name, arguments, audience, reply });
        let relay = async {
            while let (Some(ask), Some((seq, question))) = (&ask, questions.recv().await) {
                // It fails only if the question has been settled some other way.
                let _ = self.engine.answer(&self.thread, seq, ask(question).await).await;
            }
            std::future::pending().await
        };
        let result = tokio::select! {
            result = result => result,
            never = relay => never,
        };
        result.unwrap_or_else(|_| {
            let cause = "The person stopped this call, so it may or may not have happened.";
            Err(Error::new(ErrorCode::Interrupted, cause, "Ask them before going on."))
        })
    }
}

impl Worker {
    /// One run lasts until the session ends or the person stops it, after which the next call starts another.
    async fn work(mut self) {
        let closing = self.engine.0.closing.clone();
        while let Some(first) = closing.run_until_cancelled(self.calls.recv()).await.flatten() {
            match self.start_run() {
                Ok((log, mut journal)) => {
                    let status = tokio::select! {
                        biased;
                        interruption = log.interruption() => match interruption {
                            Interruption::Stop => RunStatus::Stopped,
                            Interruption::Quit => RunStatus::Done,
                        },
                        () = self.serve_from(first, &mut journal) => RunStatus::Done,
                    };
                    // If this cannot be written, the run is later found without an owner and closed.
                    let _ = journal.close_calls(Cutoff::Stopped).and_then(|()| journal.finish(status, None));
                }
                Err(error) => drop(first.reply.send(Err(error))),
            }
        }
    }

    fn start_run(&self) -> Result<(Arc<OwnedLog>, Journal), Error> {
        let started = Start {
            model: MCP_CLIENT,
            browser_closed: self.engine.0.browsers.state(&self.thread).tabs.is_empty(),
            ..Start::default()
        }
        .entry();
        let (claim, entries) = self.engine.create(&self.thread, TITLE, |writer| {
            let claim = take_over(writer)?;
            let mut entries = writer.entries(0)?;
            let claim = claim.filter(|_| History::new(&entries).pending_question().is_none()).ok_or_else(|| {
                let cause = "The person is running an errand of their own in this session's thread.";
                Error::new(ErrorCode::Interrupted, cause, "Try again when it has ended.")
            })?;
            entries.extend(writer.append([started])?);
            Ok((claim, entries))
        })?;
        let log = OwnedLog::new(&self.engine, &self.thread, claim);
        Ok((log.clone(), Journal::new(log, &entries)))
    }

    async fn serve_from(&mut self, first: Call, journal: &mut Journal) {
        let mut next = Some(first);
        while let Some(Call { name, arguments, audience, mut reply }) = next {
            self.gate.audience = audience;
            let pass = async {
                let call = journal.record_call(name, arguments)?;
                self.gate.pass(journal, &call).await
            };
            let result = tokio::select! {
                biased;
                () = reply.closed() => None,
                result = pass => Some(result),
            };
            if !matches!(result, Some(Ok(_))) {
                let _ = journal.close_calls(Cutoff::Stopped);
            }
            if let Some(result) = result {
                let _ = reply.send(result);
            }
            next = self.calls.recv().await;
        }
    }
}
