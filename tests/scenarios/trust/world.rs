//! An engine with a real keyring, a site to sign in to, and a model that does one step at a time as it is told.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use errand_protocol::{Answer, Command, EntryBody, Login, LoginDraft, Question, Response, Secret, ThreadId};
use errand_tests::cli::Home;
use errand_tests::keyring::Keyring;
use errand_tests::model::{Reply, ScriptedModel};
use errand_tests::portal::{self, CANARY, PASSWORD, TOKEN, USERNAME};
use errand_tests::site::Site;
use serde_json::{Value, json};

use crate::harness::App;

pub(super) struct World {
    pub(super) app: App,
    pub(super) site: Site,
    pub(super) model: ScriptedModel,
    /// The one that steps are taken in.
    pub(super) thread: ThreadId,
    pub(super) home: Home,
    pub(super) keyring: Keyring,
}

/// Leaves the test if this is the process that only starts the real one. See `Keyring::of_this_process`.
macro_rules! world {
    () => {
        match $crate::trust::world::World::start().await {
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
        let mut world = Self {
            app: App::open(&home),
            site: portal::start().await,
            model,
            thread: ThreadId(String::new()),
            home,
            keyring,
        };
        world.new_thread("Hello").await;
        Some(world)
    }

    pub(super) async fn new_thread(&mut self, task: &str) -> ThreadId {
        self.model.push(Reply::text("Ready."));
        self.thread = self.app.complete(task).await;
        self.thread.clone()
    }

    pub(super) async fn restart(&mut self) {
        self.app.engine.shutdown().await;
        self.app = App::open(&self.home);
    }

    /// Starts a run in which the model makes this one call.
    pub(super) async fn begin(&self, tool: &str, arguments: Value) {
        let name = if tool.starts_with("request_") { tool.to_owned() } else { format!("browser_{tool}") };
        self.model.push(Reply::call(&name, arguments));
        self.model.push(Reply::text("Done."));
        self.app.say(&self.thread, "Go on").await;
    }

    /// What the model was told of its call. The test fails if the run stops at a question.
    pub(super) async fn result(&self) -> String {
        let unasked = |log: &[_]| {
            let history = errand_agent::History::new(log);
            assert_eq!(history.pending_question(), None, "nothing should have been asked");
            history.status()
        };
        self.app.until(&self.thread, unasked).await;
        self.app.done(&self.thread).await;
        self.model.requests().pop().unwrap().last_result()
    }

    pub(super) async fn call(&self, tool: &str, arguments: Value) -> String {
        self.begin(tool, arguments).await;
        self.result().await
    }

    /// A call that must raise one question.
    pub(super) async fn asked(&self, tool: &str, arguments: Value, answer: Answer) -> (Question, String) {
        self.begin(tool, arguments).await;
        (self.app.answer(&self.thread, answer).await, self.result().await)
    }

    pub(super) async fn open(&self, url: &str) -> String {
        self.call("navigate", json!({"url": url})).await
    }

    /// Serves `html`, and opens it at `host`.
    pub(super) async fn show(&self, host: &str, html: &str) -> String {
        let path = format!("page{}", self.model.requests().len());
        self.site.page(&path, html);
        self.open(&format!("{}/{path}", self.site.at(host))).await
    }

    pub(super) async fn save_login(&self, host: &str, change: impl FnOnce(&mut LoginDraft)) -> Login {
        let mut login = LoginDraft {
            id: None,
            origins: vec![self.site.at(host)],
            username: USERNAME.to_owned(),
            password: Some(Secret(PASSWORD.to_owned())),
            totp: None,
            stay_signed_in: true,
        };
        change(&mut login);
        let Response::SaveLogin(login) = self.app.execute(Command::SaveLogin { login }).await else { unreachable!() };
        login
    }

    /// Saves the login for `host`, allows it for good and signs in with it.
    pub(super) async fn sign_in(&self, host: &str) {
        self.save_login(host, |_| ()).await;
        self.open(&format!("{}/login", self.site.at(host))).await;
        says(&self.asked("login", json!({}), Answer::Always).await.1, "Inbox of ada");
    }

    /// The origins that have been sent `words`.
    pub(super) fn recipients_of(&self, words: &str) -> Vec<String> {
        let origin = |request: &String| request.split('/').take(3).collect::<Vec<_>>().join("/");
        let mut origins: Vec<_> =
            self.site.received().iter().filter(|request| request.contains(words)).map(origin).collect();
        origins.sort();
        origins.dedup();
        origins
    }

    pub(super) fn was_reached(&self, host: &str) -> bool {
        self.site.received().iter().any(|request| request.starts_with(&self.site.at(host)))
    }

    pub(super) async fn screenshots(&self) -> Vec<String> {
        let image = |entry: errand_protocol::Entry| match entry.body {
            EntryBody::ScreenshotTaken { image, .. } => Some(image),
            _ => None,
        };
        self.app.log(&self.thread).await.into_iter().filter_map(image).collect()
    }

    pub(super) fn picture(&self, name: &str) -> image::RgbImage {
        image::open(self.home.store().folder(&self.thread).join("screenshots").join(name)).unwrap().into_rgb8()
    }

    /// Ends the engine, and looks for the made-up secrets in all that the model received and all that is on disk.
    pub(super) async fn finish(self) {
        self.app.quit().await;
        assert_no_secrets(&self.model, &self.home.path());
    }
}

pub(crate) fn assert_no_secrets(model: &ScriptedModel, home: &Path) {
    let sent = model
        .requests()
        .into_iter()
        .chain(model.side_calls())
        .map(|request| ("the model".to_owned(), request.body.to_string().into_bytes()));
    let basic = BASE64_STANDARD.encode(format!("{USERNAME}:{PASSWORD}"));
    let files = files_in(home);
    assert!(files.iter().any(|(name, _)| name.ends_with("errand.db")));
    for (place, bytes) in sent.chain(files) {
        let text = String::from_utf8_lossy(&bytes).replace('\0', "").to_lowercase();
        for secret in [CANARY, TOKEN, &basic[8..20], &BASE64_STANDARD.encode(CANARY)] {
            assert!(!text.contains(&secret.to_lowercase()), "{place} has {secret}");
        }
    }
}

fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let read = |entry: std::fs::DirEntry| match entry.file_type().unwrap() {
        kind if kind.is_dir() => files_in(&entry.path()),
        kind if kind.is_file() => vec![(entry.path().display().to_string(), std::fs::read(entry.path()).unwrap())],
        _ => Vec::new(),
    };
    folder.read_dir().unwrap().flatten().flat_map(read).collect()
}

#[track_caller]
pub(super) fn says(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}
