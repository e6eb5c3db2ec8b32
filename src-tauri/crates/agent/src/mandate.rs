//! Calls that follow a saved plan instead of a model: the terms that they pass the gate on, and lending a step of
//! that plan to a model.

use std::sync::Arc;

use errand_policy::Concern;
use errand_protocol::{Entry, EntryBody, Error, RunStatus};
use parking_lot::Mutex;

use crate::run::{Draft, wind_up};
use crate::rut::Rut;
use crate::{CallResult, Gate, Intent, Interruption, Journal, Run};

/// It has its say on every action that the policy has not denied.
pub trait Mandate: Send + Sync {
    /// An error refuses the action, and says why.
    fn rule(&self, intent: &Intent, policy: Ruling) -> Result<Ruling, String>;
}

pub struct Ruling {
    /// Without any, the action runs unasked.
    pub concerns: Vec<Concern>,
    /// No mode may say yes for the person.
    pub personal: bool,
}

/// A model at work on one step, in the thread's own log and browser.
pub struct Assistant<'a> {
    run: &'a Run,
    journal: Journal,
    rut: Rut,
}

impl Gate {
    /// Logs a call and passes it. Returns the call's id with its result.
    pub async fn pass_under(
        &self,
        mandate: Arc<dyn Mandate>,
        journal: &mut Journal,
        name: &str,
        arguments: String,
    ) -> Result<(String, CallResult), Error> {
        journal.mandate = Some(mandate);
        let call = journal.record_call(name.to_owned(), arguments)?;
        self.pass(journal, &call).await.map(|result| (call.id, result))
    }
}

impl Journal {
    pub fn note(&mut self, bodies: Vec<EntryBody>) -> Result<(), Error> {
        self.write(|_| bodies)
    }

    /// Ends an interrupted run. `closing` is logged once no call is open, unless the run is left waiting.
    pub fn interrupt(&mut self, interruption: Interruption, closing: Vec<EntryBody>) -> Result<(), Error> {
        self.write(|history| {
            let mut bodies = wind_up(history, interruption, Draft::default());
            if !matches!(bodies[..], [EntryBody::RunFinished { status: RunStatus::Waiting, .. }]) {
                let end = bodies.len() - 1;
                bodies.splice(end..end, closing);
            }
            bodies
        })
    }
}

impl Run {
    /// The log must end in a `StepHandedOver`.
    pub async fn assist(&self, mandate: Arc<dyn Mandate>, caller: &Journal) -> Result<Assistant<'_>, Error> {
        let (log, entries) = (caller.log.clone(), caller.log.wait(0).await?);
        let mut journal = Journal::prompting(log, &entries, None, self.conversation(None));
        (journal.meter, journal.mandate) = (Some(self.meter.clone()), Some(mandate));
        Ok(Assistant { run: self, journal, rut: Rut::default() })
    }
}

impl Assistant<'_> {
    /// One reply and its calls. Returns all that was logged meanwhile, and the model's words if it made no call.
    pub async fn take_turn(&mut self) -> Result<(Vec<Entry>, Option<String>), Error> {
        let Self { run, journal, rut } = self;
        let seen = journal.history.last_seq;
        run.gate.await_hand_back(journal).await?;
        run.meter.take_step(run.price)?;
        let (mut reply, _) = run.next_reply(journal, &mut { run.room }, &Mutex::default()).await?;
        reply.usage = run.meter.charge(reply.usage, run.price);
        journal.history.make_ids_unique(&mut reply.calls);
        let (calls, words) = (reply.calls.clone(), reply.text.clone());
        journal.write(|_| vec![EntryBody::ModelReplied(reply)])?;
        run.pass_calls(journal, &calls, rut).await?;
        Ok((journal.log.wait(seen).await?, calls.is_empty().then_some(words)))
    }
}
