//! What reaches the window from the rest of the desktop: drags, the clipboard and the system's dialogs.

use std::io::{BufRead, BufReader, Lines};
use std::path::Path;
use std::process::{ChildStdout, Command, Stdio};

use url::Url;

use super::Desktop;
use super::processes::Program;
use crate::cli::eventually;

/// The middle of the neighbour's window, which is beside the app's.
const NEIGHBOUR: &str = "1380 880";

/// Another program, which offers its data for as long as this is held.
pub struct Neighbour {
    said: Lines<BufReader<ChildStdout>>,
    _program: Program,
}

impl Desktop {
    /// Leaves them hovering over the window, until `release_mouse`.
    pub fn drag_files(&self, files: &[&Path]) -> Neighbour {
        let source = self.neighbour("drag", "text/uri-list", &addresses(files));
        let moves = ["1372 872", "1000 600", "900 500", "800 400"].map(|to| format!("sleep 0.2 mousemove {to}"));
        self.xdotool(format!("mousemove {NEIGHBOUR} mousedown 1 {}", moves.join(" ")).split(' '));
        source
    }

    pub fn release_mouse(&self) {
        self.xdotool(["mouseup", "1"]);
    }

    pub fn paste_files(&self, files: &[&Path]) -> Neighbour {
        self.paste("text/uri-list", &addresses(files))
    }

    pub fn paste(&self, media_type: &str, data: &[u8]) -> Neighbour {
        let owner = self.neighbour("copy", media_type, data);
        // With no window manager, keys go to the window under the pointer.
        self.xdotool(["mousemove", "5", "5", "key", "ctrl+v"]);
        owner
    }

    /// Gives a path to the file dialog with this title. It is pasted, as typing would race the dialog's completion.
    pub async fn answer_dialog(&self, title: &str, path: &Path) {
        let find = || self.xdotool(["search", "--onlyvisible", "--name", &format!("^{title}$")]);
        let dialog = eventually(title, find).await;
        let mut owner = self.neighbour("copy", "UTF8_STRING", path.as_os_str().as_encoded_bytes());
        self.xdotool(["mousemove", "--window", dialog.trim(), "400", "20", "key", "ctrl+l", "ctrl+a", "ctrl+v"]);
        assert_eq!(owner.said.next().unwrap().unwrap(), "given");
        // The dialog ignores Enter until it has looked the path up.
        let accept = || {
            self.xdotool(["key", "Return", "sleep", "0.3"]);
            find().is_none().then_some(())
        };
        eventually("the dialog to close", accept).await;
    }

    fn neighbour(&self, deed: &str, media_type: &str, data: &[u8]) -> Neighbour {
        let file = self.home.folder().join("offered");
        std::fs::write(&file, data).unwrap();
        // Only the system's own Python has the GTK bindings.
        let mut command = Command::new("/usr/bin/python3");
        command.args(["-c", include_str!("neighbour.py"), deed, media_type]).arg(file);
        let mut program = Program::spawn(command.env_clear().envs(self.home.variables()).stdout(Stdio::piped()));
        let mut said = BufReader::new(program.0.stdout.take().unwrap()).lines();
        said.next().expect("the neighbour needs python3-gi and GTK 3; `make test` installs them").unwrap();
        Neighbour { said, _program: program }
    }

    /// What it prints, if it succeeds.
    pub(super) fn xdotool<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Option<String> {
        let ran = Command::new("xdotool").env("DISPLAY", &self.display.name).args(arguments).output();
        let ran = ran.expect("xdotool; `make test` installs it");
        ran.status.success().then(|| String::from_utf8(ran.stdout).unwrap())
    }
}

fn addresses(files: &[&Path]) -> Vec<u8> {
    files.iter().flat_map(|file| format!("{}\r\n", Url::from_file_path(file).unwrap()).into_bytes()).collect()
}
