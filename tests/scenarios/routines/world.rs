//! An engine with a real keyring and a practice shop, in which errands are done once, saved and replayed.

use errand_agent::History;
use errand_protocol::{
    Answer, Command, Entry, EntryBody, Error, LoginDraft, Question, Response, RoutineChoices, RoutineDraft,
    RoutineInfo, RoutineResult, RoutinesRequest, RunStatus, Secret, ThreadId,
};
use errand_shop::{PASSWORD, Shop, USERNAME};
use errand_tests::cli::Home;
use errand_tests::keyring::Keyring;
use errand_tests::model::{Reply, ScriptedModel};

use super::errands::Errand;
use crate::harness::{App, last_step};

pub(super) struct World {
    pub(super) app: App,
    pub(super) shop: Shop,
    pub(super) model: ScriptedModel,
    pub(super) home: Home,
    _keyring: Keyring,
}

/// How a run ended, and what it asked on its way.
#[derive(Debug)]
pub(super) struct Ran {
    pub(super) thread: ThreadId,
    pub(super) error: Option<Error>,
    pub(super) result: RoutineResult,
    pub(super) questions: Vec<Question>,
    /// The first line of each call's result.
    pub(super) steps: Vec<String>,
}

/// Leaves the test if this is the process that only starts the real one. See `Keyring::of_this_process`.
macro_rules! world {
    () => {
        match $crate::routines::world::World::start().await {
            Some(world) => world,
            None => return,
        }
    };
}
pub(super) use world;

impl World {
    pub(super) async fn start() -> Option<Self> {
        let mut keyring = Keyring::of_this_process()?;
        keyring.unlock();
        let model = ScriptedModel::play([]).await;
        let home = Home::new().with(model.environment()).with(keyring.environment());
        let world =
            Self { app: App::open(&home), shop: errand_tests::shop::start().await, model, home, _keyring: keyring };
        world.save_login(&world.shop.origin(), USERNAME).await;
        Some(world)
    }

    pub(super) async fn save_login(&self, origin: &str, username: &str) {
        let login = LoginDraft {
            id: None,
            origins: vec![origin.to_owned()],
            username: username.to_owned(),
            password: Some(Secret(PASSWORD.to_owned())),
            totp: None,
            stay_signed_in: false,
        };
        self.app.execute(Command::SaveLogin { login }).await;
    }

    /// Nothing of an earlier run is under way afterwards.
    pub(super) async fn restart(&mut self) {
        self.app.engine.shutdown().await;
        self.app = App::open(&self.home);
    }

    pub(super) async fn without_model(mut self) -> Self {
        self.home = self.home.with(self.model.environment().into_iter().map(|(name, _)| (name, "")));
        self.restart().await;
        self
    }

    /// Of any kind, side calls included.
    pub(super) fn model_requests(&self) -> usize {
        self.model.requests().len() + self.model.side_calls().len()
    }

    pub(super) fn script(&self, replies: impl IntoIterator<Item = Reply>) {
        replies.into_iter().for_each(|reply| self.model.push(reply));
    }

    /// Has the model do the errand, with a yes to every question.
    pub(super) async fn perform(&self, Errand { task, replies }: Errand) -> ThreadId {
        self.script(replies);
        let ran = self.follow(self.app.start(&task).await, Answer::Approved).await.well();
        self.shop.take_deeds();
        ran.thread
    }

    pub(super) async fn draft(&self, thread: &ThreadId, repeat: &[bool]) -> RoutineDraft {
        let choices = RoutineChoices { repeat: repeat.to_vec(), folder: None };
        match self.app.execute(Command::DraftRoutine { thread: thread.clone(), choices }).await {
            Response::DraftRoutine(draft) => draft,
            other => panic!("{other:?}"),
        }
    }

    pub(super) async fn save(&self, thread: ThreadId, name: &str) -> RoutineInfo {
        let choices = RoutineChoices::default();
        self.change(RoutinesRequest::Save { thread, name: name.to_owned(), choices, replace: false }).await;
        self.routine(name).await
    }

    pub(super) async fn record(&self, name: &str, errand: Errand) -> RoutineInfo {
        self.save(self.perform(errand).await, name).await
    }

    pub(super) async fn change(&self, request: RoutinesRequest) -> Vec<RoutineInfo> {
        match self.app.execute(Command::Routines { request }).await {
            Response::Routines(view) => view.routines,
            other => panic!("{other:?}"),
        }
    }

    pub(super) async fn allow(&self, name: &str, ceiling: Option<f64>) {
        self.change(RoutinesRequest::Allow { name: name.to_owned(), ceiling }).await;
    }

    pub(super) async fn routine(&self, name: &str) -> RoutineInfo {
        self.change(RoutinesRequest::Read).await.into_iter().find(|routine| routine.name == name).unwrap()
    }

    pub(super) async fn launch(&self, name: &str, values: &[(&str, &str)], dry_run: bool) -> ThreadId {
        let values = values.iter().map(|(key, value)| ((*key).to_owned(), (*value).to_owned())).collect();
        match self.app.execute(Command::RunRoutine { name: name.to_owned(), values, dry_run }).await {
            Response::RunRoutine(thread) => thread,
            other => panic!("{other:?}"),
        }
    }

    /// With a no to every question.
    pub(super) async fn run(&self, name: &str, values: &[(&str, &str)]) -> Ran {
        self.follow(self.launch(name, values, false).await, Answer::Denied).await
    }

    pub(super) async fn run_approving(&self, name: &str, values: &[(&str, &str)]) -> Ran {
        self.follow(self.launch(name, values, false).await, Answer::Approved).await
    }

    pub(super) async fn follow(&self, thread: ThreadId, answer: Answer) -> Ran {
        let mut questions = Vec::new();
        let has_ended = |log: &[Entry]| match last_step(log)?.body {
            EntryBody::RunFinished { .. } => Some(true),
            _ => History::new(log).pending_question().map(|_| false),
        };
        while !self.app.until(&thread, has_ended).await {
            questions.push(self.app.answer(&thread, answer.clone()).await);
        }
        let (status, error) = self.app.ending(&thread).await;
        assert_eq!(status, if error.is_some() { RunStatus::Failed } else { RunStatus::Done });
        let mut ran = Ran { thread, error, result: RoutineResult::default(), questions, steps: Vec::new() };
        for entry in self.app.log(&ran.thread).await {
            match entry.body {
                EntryBody::RoutineFinished(result) => ran.result = result,
                EntryBody::ActionFinished { text, .. } => ran.steps.extend(text.lines().next().map(str::to_owned)),
                _ => {}
            }
        }
        ran
    }
}

impl Ran {
    #[track_caller]
    pub(super) fn well(self) -> Self {
        assert!(self.error.is_none(), "{self:#?}");
        self
    }

    #[track_caller]
    pub(super) fn stopped_with(self, words: &str) -> Self {
        assert!(self.error.as_ref().is_some_and(|error| error.cause.contains(words)), "no {words:?} in {self:#?}");
        self
    }

    pub(super) fn file(&self, ending: &str) -> &str {
        let file = self.result.files.iter().find(|file| file.ends_with(ending));
        file.unwrap_or_else(|| panic!("no {ending} in {self:#?}"))
    }

    pub(super) fn readings(&self) -> Vec<(&str, &str)> {
        self.result.readings.iter().map(|reading| (reading.name.as_str(), reading.text.as_str())).collect()
    }
}

/// Its parameters and steps, a line each, with no port in them.
pub(super) fn in_words(routine: &RoutineInfo) -> String {
    let outline = &routine.outline;
    let parameters = outline.parameters.iter().map(|parameter| format!("{} = {}\n", parameter.name, parameter.default));
    let steps = outline.steps.iter().map(|step| {
        let optional = if step.optional { " [optional]" } else { "" };
        let consequence = step.consequence.map(|consequence| format!(" [{consequence:?}]")).unwrap_or_default();
        let check = step.check.as_ref().map(|check| format!(" → {check}")).unwrap_or_default();
        format!("{} {}{optional}{consequence}{check}\n", step.number, step.sentence)
    });
    let text: String = parameters.chain(steps).collect();
    outline.sites.iter().fold(text, |text, site| text.replace(site, "site"))
}
