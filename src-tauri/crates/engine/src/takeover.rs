//! Gives a thread's browser to the person, passes their input on, and takes it back.

use std::sync::Arc;

use errand_agent::{Guard, History, Room};
use errand_browser::{Driver, Input};
use errand_protocol::{Answer, BrowserInput, Dropdown, Error, ErrorCode, QuestionKind, ThreadId};
use errand_tools::browser::{Accounts, dropdown_of, input_of, to_protocol};

use crate::Engine;
use crate::desk::Desk;
use crate::guard::DeskGuard;

impl Engine {
    pub(crate) async fn give_to_person(&self, thread: &ThreadId) -> Result<Arc<Desk>, Error> {
        let (desk, history) = self.desk_of(thread)?;
        if self.runs_elsewhere(&thread.root())? {
            let cause = "This thread's browser belongs to the Errand process that is running it.";
            return Err(Error::new(ErrorCode::InvalidInput, cause, "Answer in that terminal, or stop the run first."));
        }
        if desk.context.driver() == Driver::Agent {
            desk.context.set_driver(Driver::Person);
            let guard = DeskGuard::new(self, &desk, Room::default(), None);
            guard.before_action(guard.rules(history.grants())?).await;
            if let Err(error) = desk.context.ensure_tab().await {
                desk.context.set_driver(Driver::Agent);
                return Err(to_protocol(&error));
            }
        }
        Ok(desk)
    }

    pub(crate) async fn send_input(&self, thread: &ThreadId, input: BrowserInput) -> Result<Option<Dropdown>, Error> {
        let desk = self.0.browsers.existing(thread).filter(|desk| desk.context.driver() == Driver::Person);
        let desk =
            desk.ok_or_else(|| Error::new(ErrorCode::InvalidInput, "Errand has the browser.", "Take over first."))?;
        let Some(input) = input_of(input)? else { return Ok(None) };
        let stays_in_field = match &input {
            Input::Key(chord) => !chord.may_leave_field(),
            Input::Text(_) | Input::Wheel { .. } | Input::Mouse { pressed: None, .. } => true,
            _ => false,
        };
        if !stays_in_field {
            desk.learn_typed_secrets().await;
        }
        Ok(desk.context.input(input).await.map_err(|error| to_protocol(&error))?.map(dropdown_of))
    }

    pub(crate) async fn open_real_window(&self, thread: &ThreadId) -> Result<(), Error> {
        let desk = self.give_to_person(thread).await?;
        let Some(window) = desk.context.open_real_window().await.map_err(|error| to_protocol(&error))? else {
            return Ok(());
        };
        let (engine, thread) = (self.clone(), thread.clone());
        self.0.runs.spawn(async move {
            // If the sign-in cannot be brought back, the page that the agent is shown says so.
            let _ = window.bring_back(engine.0.closing.cancelled()).await;
            if !engine.0.closing.is_cancelled() {
                let _ = engine.return_to_agent(&thread, &desk).await;
            }
        });
        Ok(())
    }

    pub(crate) async fn hand_back(&self, thread: &ThreadId) -> Result<(), Error> {
        let (desk, _) = self.desk_of(thread)?;
        match desk.context.driver() {
            // The window's task takes this as its signal, and returns the browser once the sign-in is in it.
            Driver::RealWindow => desk.context.set_driver(Driver::Person),
            Driver::Person | Driver::Agent => self.return_to_agent(thread, &desk).await?,
        }
        Ok(())
    }

    async fn return_to_agent(&self, thread: &ThreadId, desk: &Desk) -> Result<(), Error> {
        desk.learn_typed_secrets().await;
        desk.context.set_driver(Driver::Agent);
        let root = thread.root();
        match History::new(&self.0.store.entries(&root, 0)?).pending_question() {
            Some((seq, asked)) if asked.kind == QuestionKind::Takeover && asked.browser(&root) == *thread => {
                self.answer(&root, seq, Answer::Approved).await
            }
            _ => Ok(()),
        }
    }

    pub(crate) async fn answer_sign_in_offer(&self, thread: &ThreadId, keep: bool) -> Result<(), Error> {
        let (desk, _) = self.desk_of(thread)?;
        desk.signed_in(&desk.pages_signed_in_by_hand(), keep).await?;
        desk.context.forget_sign_in_by_hand();
        Ok(())
    }

    pub(crate) fn desk_of(&self, thread: &ThreadId) -> Result<(Arc<Desk>, History), Error> {
        let root = thread.root();
        self.0.store.summary(&root)?;
        let history = History::new(&self.0.store.entries(&root, 0)?);
        if root != *thread {
            let gone =
                || Error::new(ErrorCode::NotFound, "That subagent's browser is closed.", "Its steps are in the chat.");
            return Ok((self.0.browsers.existing(thread).ok_or_else(gone)?, history));
        }
        Ok((self.0.browsers.desk(thread, history.profile()), history))
    }
}
