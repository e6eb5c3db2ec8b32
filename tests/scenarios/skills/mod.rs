//! Skills: their format, their use in a run, and the ways in which they change.

mod changes;
mod format;
mod runs;
mod window;

use std::path::{Path, PathBuf};

use errand_protocol::{Command, Error, Response, SkillsRequest, SkillsView};
use errand_tests::cli::Home;

use crate::harness::App;

fn skill_text(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\n\nThe steps of {name}.\n")
}

fn put(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
}

fn own(home: &Home, path: &str) -> PathBuf {
    home.path().join("skills").join(path)
}

fn shared(home: &Home, path: &str) -> PathBuf {
    home.folder().join(".agents/skills").join(path)
}

async fn request(app: &App, request: SkillsRequest) -> Result<SkillsView, Error> {
    match app.engine.execute(Command::Skills { request }).await? {
        Response::Skills(view) => Ok(view),
        other => panic!("{other:?}"),
    }
}
