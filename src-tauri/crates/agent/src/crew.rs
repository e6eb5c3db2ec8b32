//! Subagents: each takes one part of a task, in a context and a browser of its own, side by side with others.
//!
//! They run inside the main agent's own future, so whatever ends that ends them.

use async_trait::async_trait;
use errand_protocol::{EntryBody, Error, Marks, Outcome, RunStatus, ToolCall};
use futures::future::BoxFuture;
use futures::{StreamExt, stream};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::any_tool::Request;
use crate::briefing::{latest, middle_out};
use crate::gate::malformed;
use crate::history::Agent;
use crate::{AnyTool, CallResult, Cutoff, EVERYDAY, Journal, Log, Run, plan};

pub(crate) const TASK: &str = "task";
const LONGEST_DESCRIPTION: usize = 20_000;
const LONGEST_TITLE: usize = 48;

#[async_trait]
pub trait Crew: Send + Sync {
    fn most_at_once(&self) -> usize;

    /// The first entry of a subagent's run.
    fn run_started(&self) -> EntryBody;

    /// A subagent that shares the main agent's meter and has no crew. Dropping it closes its browser.
    async fn enlist(&self, agent: u32) -> Result<Run, Error>;
}

/// Give a part of the task to a subagent with its own browser. Calls in one reply run side by side. It sees only
/// `description`, and returns a summary and a file.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Delegation {
    description: String,
    title: Option<String>,
    /// An earlier subagent, to carry on
    agent: Option<u32>,
}

pub fn task_tool() -> AnyTool {
    AnyTool::from_fn(TASK, EVERYDAY, Request::Delegation)
}

struct Assignment<'a> {
    call: &'a ToolCall,
    agent: u32,
    title: String,
    description: String,
}

impl Run {
    /// Runs these `task` calls side by side, and returns whether they all succeeded.
    pub(crate) async fn delegate(
        &self,
        journal: &mut Journal,
        calls: &[ToolCall],
        crew: &dyn Crew,
    ) -> Result<bool, Error> {
        let (mut assignments, mut all_done) = (Vec::new(), true);
        for call in calls {
            match self.assign(journal, call, &assignments) {
                Ok(assignment) => assignments.push(assignment),
                Err(refusal) => all_done &= self.gate.conclude(journal, call, *refusal)?.outcome == Outcome::Done,
            }
        }
        journal.write(|_| assignments.iter().flat_map(Assignment::entries).collect())?;
        let log = journal.log.clone();
        let work: Vec<_> = assignments.iter().map(|job| self.see_through(job, &log, crew)).collect();
        let mut finished = stream::iter(work).buffer_unordered(crew.most_at_once().max(1));
        while let Some((call, result)) = finished.next().await {
            all_done &= self.gate.conclude(journal, call, result)?.outcome == Outcome::Done;
        }
        Ok(all_done)
    }

    /// It is boxed because a subagent's loop runs inside the main agent's.
    fn work_alone(self, journal: &mut Journal) -> BoxFuture<'_, Result<(), Error>> {
        Box::pin(async move { self.take_steps(journal, &Mutex::default()).await })
    }

    fn assign<'a>(
        &self,
        journal: &Journal,
        call: &'a ToolCall,
        others: &[Assignment],
    ) -> Result<Assignment<'a>, Box<CallResult>> {
        let refused = |fault: String| Box::new(malformed(call, fault));
        let Request::Delegation(Delegation { description, title, agent }) = self.gate.parse(call).map_err(refused)?
        else {
            return Err(refused("This is not a task.".to_owned()));
        };
        let (description, earlier) = (self.gate.guard.redact(description.trim()), journal.history.subagents());
        if journal.history.task.awaits_plan() {
            return Err(Box::new(plan::too_early("A subagent")));
        } else if description.is_empty() || description.chars().count() > LONGEST_DESCRIPTION {
            return Err(refused(format!("Describe the part in at most {LONGEST_DESCRIPTION} characters.")));
        }
        let taken = || others.iter().map(|other| other.agent);
        // Models also use the field to number new subagents.
        let carried_on =
            agent.filter(|agent| !taken().any(|other| other == *agent)).and_then(|n| earlier.get_key_value(&n));
        let (agent, title) = match carried_on {
            Some((agent, earlier)) => (*agent, earlier.title.clone()),
            None => {
                let title = title.map(|title| self.gate.guard.redact(&title)).filter(|title| !title.trim().is_empty());
                let agent = earlier.keys().copied().chain(taken()).max().unwrap_or_default() + 1;
                (agent, title_of(title.as_deref().unwrap_or(&description)))
            }
        };
        Ok(Assignment { call, agent, title, description })
    }

    async fn see_through<'a>(
        &self,
        job: &Assignment<'a>,
        log: &std::sync::Arc<dyn Log>,
        crew: &dyn Crew,
    ) -> (&'a ToolCall, CallResult) {
        let Assignment { call, agent, title, .. } = job;
        let worked = async {
            let (run, entries) = (crew.enlist(*agent).await, log.wait(0).await?);
            let conversation = run.as_ref().map(|run| run.conversation(Some(*agent))).unwrap_or_default();
            let mut journal = Journal::prompting(log.clone(), &entries, Some(*agent), conversation);
            drop(entries);
            journal.write(|_| vec![crew.run_started()])?;
            let ended = async { run?.work_alone(&mut journal).await }.await;
            if let Err(error) = ended {
                journal.fail(error.clone())?;
                let text = format!(
                    "Subagent {agent} ({title}) did not finish. {} {}",
                    error.cause,
                    how_far(*agent, journal.history.me())
                );
                return Ok(CallResult::new(Outcome::Failed, format!("The subagent “{title}” did not finish"), text));
            }
            let answer = self.gate.guard.redact(journal.history.me().last_words.trim());
            let path = log.save_text("subagents", &format!("{agent}.md"), &answer)?;
            let text = format!(
                "Subagent {agent} ({title}) has finished. Its whole result is in {path}.\n{}",
                middle_out(&answer, self.room.notes().min(2_000))
            );
            Ok(CallResult::new(Outcome::Done, format!("The subagent “{title}” finished"), text))
        };
        let failed = |error: Error| {
            CallResult::new(Outcome::Failed, format!("The subagent “{title}” failed"), error.to_string())
        };
        let mut result = worked.await.unwrap_or_else(failed);
        result.output.untrusted = true;
        (call, result)
    }
}

impl Assignment<'_> {
    /// Its own run starts only once there is room for it.
    fn entries(&self) -> [EntryBody; 2] {
        let Self { call, agent, title, description } = self;
        let delegated =
            EntryBody::Delegated { call_id: call.id.clone(), title: title.clone(), description: description.clone() };
        let summary = format!("The subagent “{title}” is at work");
        [
            EntryBody::ActionStarted { call_id: call.id.clone(), summary, marks: Marks::default() },
            EntryBody::Subagent { agent: *agent, body: Box::new(delegated) },
        ]
    }
}

/// The result of a `task` call whose run ended first.
pub(crate) fn cut_short(number: u32, agent: &Agent, cutoff: Cutoff) -> CallResult {
    let (outcome, ending) = cutoff.of_started();
    let state =
        if agent.status == Some(RunStatus::Done) { "had finished, but its result was not passed on" } else { ending };
    let text = format!("Subagent {number} {state}. {}", how_far(number, agent));
    let mut result = CallResult::new(outcome, format!("The subagent “{}” {ending}", agent.title), text);
    result.output.untrusted = true;
    result
}

fn how_far(number: u32, agent: &Agent) -> String {
    let steps = latest(agent.steps.iter().cloned(), 400).join("; ");
    let steps = if steps.is_empty() { "It had taken no step.".to_owned() } else { format!("Its last steps: {steps}.") };
    format!("{steps} A task call with agent: {number} carries it on, with all that it knows.")
}

fn title_of(words: &str) -> String {
    let line = Vec::from_iter(words.trim().lines().next().unwrap_or_default().split_whitespace()).join(" ");
    if line.chars().count() <= LONGEST_TITLE {
        return line.trim_end_matches('.').to_owned();
    }
    let head = format!("{line:.LONGEST_TITLE$}");
    format!("{}…", head.rsplit_once(' ').map_or(head.as_str(), |(words, _)| words))
}
