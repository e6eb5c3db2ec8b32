//! Starting and living with the installed app. `make test-package` tries the package itself.

mod command;
mod menus;
mod tray;

use std::path::Path;

fn log_of(home: &Path) -> String {
    let files = home.join("logs").read_dir().into_iter().flatten();
    files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}
