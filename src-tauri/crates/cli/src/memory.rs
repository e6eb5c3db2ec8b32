//! `errand memory`: what Errand remembers, and the suggestions that wait for a yes.

use errand_engine::{Engine, Environment};
use errand_protocol::{Command, Error, MemoryNote, MemoryProposal, MemoryRequest, MemoryView, Response, ThreadId};

use crate::{Exit, internal, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the suggestions that wait. This is the default.
    List {
        /// Print one JSON object a line.
        #[arg(long)]
        json: bool,
    },
    /// Make the suggested changes.
    Approve {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
        /// Remember these words in place of the suggested ones.
        #[arg(long)]
        text: Option<String>,
    },
    /// Drop suggestions.
    Reject {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
    /// Print the notes, as Errand reads them from the files.
    Notes,
    /// Print the folder that holds the notes and the diary.
    Folder,
}

pub(crate) async fn perform(Arguments { action }: Arguments) -> Result<Exit, Error> {
    let engine = Engine::open(Environment::from_process())?;
    match action.unwrap_or(Action::List { json: false }) {
        Action::List { json } => list(ask(&engine, MemoryRequest::Read).await?, json),
        Action::Approve { ids, text } => {
            decide(&engine, ids, "Approved", |id| MemoryRequest::Approve { id, text: text.clone() }).await
        }
        Action::Reject { ids } => decide(&engine, ids, "Rejected", |id| MemoryRequest::Reject { id }).await,
        Action::Notes => {
            let files = ask(&engine, MemoryRequest::Read).await?.files;
            files.iter().flat_map(|file| &file.notes).for_each(|note| output::result(&in_words(note)));
            files.into_iter().find_map(|file| file.problem).map_or(Ok(Exit::Done), Err)
        }
        Action::Folder => {
            output::result(&ask(&engine, MemoryRequest::Read).await?.folder);
            Ok(Exit::Done)
        }
    }
}

/// Tells of the suggestions that a run has left.
pub(crate) async fn mention(engine: &Engine, thread: &ThreadId) {
    let proposals = ask(engine, MemoryRequest::Read).await.map(|view| view.proposals).unwrap_or_default();
    match proposals.iter().filter(|proposal| proposal.thread == *thread).count() {
        0 => {}
        1 => output::progress("Errand suggests a note for later errands. To see it: errand memory"),
        count => {
            output::progress(&format!("Errand suggests {count} notes for later errands. To see them: errand memory"))
        }
    }
}

fn list(view: MemoryView, json: bool) -> Result<Exit, Error> {
    view.problem.map_or(Ok(()), Err)?;
    view.files.iter().filter_map(|file| file.problem.as_ref()).for_each(output::failure);
    if json {
        view.proposals.iter().for_each(|proposal| output::json(&serde_json::json!(proposal)));
        return Ok(Exit::Done);
    }
    for MemoryProposal { id, add, remove, .. } in &view.proposals {
        let lines = [("forget  ", remove), ("remember", add)];
        let lines = lines.iter().filter_map(|(verb, note)| Some(format!("{verb}  {}", in_words(note.as_ref()?))));
        let indent = format!("\n{}  ", " ".repeat(id.len()));
        output::result(&format!("{id}  {}", lines.collect::<Vec<_>>().join(&indent)));
    }
    output::progress(match view.proposals.len() {
        0 => "No suggestions are waiting.",
        _ => "To decide: errand memory approve ID, or errand memory reject ID",
    });
    output::progress(&format!("The notes and the diary are in {}", view.folder));
    Ok(Exit::Done)
}

async fn decide(
    engine: &Engine,
    ids: Vec<String>,
    verb: &str,
    request: impl Fn(String) -> MemoryRequest,
) -> Result<Exit, Error> {
    for id in ids {
        let decided = ask(engine, request(id.clone())).await;
        decided.map_err(|error| Error { cause: format!("{id:.40}: {}", error.cause), ..error })?;
        output::progress(&format!("{verb} {id}."));
    }
    Ok(Exit::Done)
}

fn in_words(MemoryNote { heading, text }: &MemoryNote) -> String {
    if heading.is_empty() { text.clone() } else { format!("[{heading}] {text}") }
}

async fn ask(engine: &Engine, request: MemoryRequest) -> Result<MemoryView, Error> {
    match engine.execute(Command::Memory { request }).await? {
        Response::Memory(view) => Ok(view),
        _ => Err(internal(&"the engine gave no memory")),
    }
}
