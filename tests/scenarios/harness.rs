//! An engine driven as the window drives it, and short ways to script a model and to read a log.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use errand_engine::{CallResult, Engine, Events, ToolSession};
use errand_protocol::{
    Activity, Answer, Command, Entry, EntryBody, Error, Event, Outcome, Question, Response, RunStatus, ThreadId,
    ThreadSummary,
};
use errand_tests::cli::{Home, PATIENCE};
use errand_tests::model::{Reply, ScriptedModel};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tokio::process::Child;

pub(crate) const SHOP: &str = "<h1>Shop</h1><button onclick=\"done('paid'); this.after('Paid')\">Pay</button>\
    <button onclick=\"done('sorted'); this.after('Sorted')\">Sort</button>";
/// Its order is taken at once, and never answered.
pub(crate) const SLOW_SHOP: &str = "<form method=post action=/order?ms=600000><button>Place order</button></form>";

/// A home whose model plays `replies`.
pub(crate) async fn stage(replies: impl IntoIterator<Item = Reply>) -> (Home, ScriptedModel) {
    let model = ScriptedModel::play(replies).await;
    (Home::new().with(model.environment()), model)
}

pub(crate) fn navigate(url: &str) -> Reply {
    Reply::call("browser_navigate", json!({"url": url}))
}

pub(crate) fn click(name: &'static str) -> Reply {
    Reply::with(move |request| Reply::call("browser_click", json!({"target": request.ref_of(name)})))
}

pub(crate) fn evaluate(function: &str) -> Reply {
    Reply::call("browser_evaluate", json!({"function": function}))
}

pub(crate) fn ask(question: &str) -> Reply {
    Reply::call("ask_user", json!({"question": question}))
}

pub(crate) fn confirm(action: &str) -> Reply {
    Reply::call("request_confirmation", json!({"action": action}))
}

pub(crate) fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_raw(child.id().unwrap().cast_signed()).unwrap(), signal).unwrap();
}

pub(crate) fn outcomes(log: &[Entry]) -> Vec<Outcome> {
    let outcome = |entry: &Entry| match entry.body {
        EntryBody::ActionFinished { outcome, .. } => Some(outcome),
        _ => None,
    };
    log.iter().filter_map(outcome).collect()
}

/// A screenshot may be logged at any time.
pub(crate) fn last_step(log: &[Entry]) -> Option<&Entry> {
    log.iter().rfind(|entry| !matches!(entry.body, EntryBody::ScreenshotTaken { .. }))
}

pub(crate) async fn next_matching<T>(events: &mut Events, mut find: impl FnMut(Event) -> Option<T>) -> T {
    let search = async {
        loop {
            if let Some(found) = find(events.next().await.expect("the events ended")) {
                return found;
            }
        }
    };
    tokio::time::timeout(PATIENCE, search).await.expect("no such event came")
}

pub(crate) struct App {
    pub(crate) engine: Engine,
}

impl App {
    pub(crate) fn open(home: &Home) -> Self {
        Self { engine: home.engine() }
    }

    pub(crate) async fn quit(self) {
        self.engine.shutdown().await;
    }

    pub(crate) async fn execute(&self, command: Command) -> Response {
        self.engine.execute(command).await.unwrap()
    }

    pub(crate) async fn refusal(&self, command: Command) -> Error {
        self.engine.execute(command).await.unwrap_err()
    }

    pub(crate) async fn start(&self, task: &str) -> ThreadId {
        match self
            .execute(Command::SendMessage { thread: None, text: task.to_owned(), options: Default::default() })
            .await
        {
            Response::SendMessage(thread) => thread,
            other => panic!("{other:?}"),
        }
    }

    /// Starts a thread and waits until its run is done.
    pub(crate) async fn complete(&self, task: &str) -> ThreadId {
        let thread = self.start(task).await;
        self.done(&thread).await;
        thread
    }

    pub(crate) async fn say(&self, thread: &ThreadId, text: &str) {
        self.execute(Command::SendMessage {
            thread: Some(thread.clone()),
            text: text.to_owned(),
            options: Default::default(),
        })
        .await;
    }

    pub(crate) async fn stop(&self, thread: &ThreadId) {
        self.execute(Command::Stop { thread: thread.clone() }).await;
    }

    /// Waits for a question, answers it and returns it.
    pub(crate) async fn answer(&self, thread: &ThreadId, answer: Answer) -> Question {
        let (question, asked) = self.question(thread).await;
        self.execute(Command::AnswerQuestion { thread: thread.clone(), question, answer }).await;
        asked
    }

    pub(crate) async fn threads(&self, search: &str) -> Vec<ThreadSummary> {
        match self.execute(Command::ListThreads { search: Some(search.to_owned()) }).await {
            Response::ListThreads(threads) => threads,
            other => panic!("{other:?}"),
        }
    }

    pub(crate) async fn activity(&self, thread: &ThreadId) -> Activity {
        self.threads("").await.iter().find(|summary| summary.id == *thread).unwrap().activity
    }

    pub(crate) async fn log(&self, thread: &ThreadId) -> Vec<Entry> {
        match self.execute(Command::ReadThread { thread: thread.clone() }).await {
            Response::ReadThread(entries) => entries,
            other => panic!("{other:?}"),
        }
    }

    pub(crate) async fn until<T>(&self, thread: &ThreadId, find: impl Fn(&[Entry]) -> Option<T>) -> T {
        let started = Instant::now();
        loop {
            let log = self.log(thread).await;
            if let Some(found) = find(&log) {
                return found;
            }
            assert!(started.elapsed() < PATIENCE, "waited in vain on {log:#?}");
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    pub(crate) async fn question(&self, thread: &ThreadId) -> (u64, Question) {
        self.until(thread, |log| {
            let history = errand_agent::History::new(log);
            let pending = history.pending_question().map(|(seq, question)| (seq, question.clone()));
            assert!(pending.is_some() || history.status().is_none(), "the run ended with no question: {log:#?}");
            pending
        })
        .await
    }

    pub(crate) async fn action_under_way(&self, thread: &ThreadId) {
        self.until(thread, |log| matches!(last_step(log)?.body, EntryBody::ActionStarted { .. }).then_some(())).await;
    }

    /// Waits for the end of the latest run.
    pub(crate) async fn ending(&self, thread: &ThreadId) -> (RunStatus, Option<Error>) {
        self.until(thread, |log| {
            let last = last_step(log)?;
            let EntryBody::RunFinished { status, error } = &last.body else { return None };
            Some((*status, error.clone()))
        })
        .await
    }

    pub(crate) async fn done(&self, thread: &ThreadId) {
        assert_eq!(self.ending(thread).await, (RunStatus::Done, None), "{:#?}", self.log(thread).await);
    }
}

/// A thread whose tools are called one at a time through the gate, as by an MCP client that cannot ask.
pub(crate) struct Bench {
    pub(crate) app: App,
    session: ToolSession,
    /// The thread's folder.
    pub(crate) folder: PathBuf,
    pub(crate) thread: ThreadId,
    pub(crate) home: Home,
}

impl Bench {
    pub(crate) async fn open() -> Self {
        Self::in_home(Home::new()).await
    }

    pub(crate) async fn in_home(home: Home) -> Self {
        let app = App::open(&home);
        let session = app.engine.tool_session(Vec::new(), "Nobody can be asked.").unwrap();
        let mut bench = Self { app, session, folder: PathBuf::new(), thread: ThreadId(String::new()), home };
        bench.done("list_files", json!({})).await;
        bench.thread = bench.app.threads("").await.remove(0).id;
        bench.folder = bench.home.store().folder(&bench.thread);
        bench
    }

    pub(crate) fn put(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.folder.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub(crate) async fn call(&self, tool: &str, arguments: Value) -> CallResult {
        let nobody = None::<fn(Question) -> std::future::Ready<Answer>>;
        self.session.call(tool.to_owned(), arguments.to_string(), nobody).await.unwrap()
    }

    /// The text of a call that must succeed.
    pub(crate) async fn done(&self, tool: &str, arguments: Value) -> String {
        let result = self.call(tool, arguments).await;
        assert_eq!(result.outcome, Outcome::Done, "{}", result.output.text);
        result.output.text
    }

    /// The text of a call that must fail or be refused, and leave the run alive.
    pub(crate) async fn refused(&self, tool: &str, arguments: Value) -> String {
        let result = self.call(tool, arguments).await;
        assert!(result.outcome != Outcome::Done && result.fatal.is_none(), "{}", result.output.text);
        result.output.text
    }

    pub(crate) async fn close(self) {
        self.app.quit().await;
    }
}
