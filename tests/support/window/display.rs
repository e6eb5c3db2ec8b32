//! An X server of the test's own, and what is drawn on it.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use image::{Rgb, RgbImage};
use tempfile::TempDir;

use super::processes::Program;

const WIDTH: u32 = 1400;
const HEIGHT: u32 = 900;

pub struct Display {
    /// The value of `DISPLAY`.
    pub name: String,
    _server: Program,
    folder: TempDir,
}

/// The server's own memory. WebDriver's screenshots never come from a webview that does not composite.
pub(super) struct Screen(PathBuf);

impl Display {
    pub fn start() -> Self {
        let (folder, size) = (TempDir::new().unwrap(), format!("{WIDTH}x{HEIGHT}x24"));
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-screen", "0", &size, "-nolisten", "tcp", "-noreset", "-nocursor"]);
        let mut server = Program::spawn(command.arg("-fbdir").arg(folder.path()).stdout(Stdio::piped()));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb ended").unwrap();
        Self { name: format!(":{number}"), _server: server, folder }
    }

    pub(super) fn screen(&self) -> Screen {
        Screen(self.folder.path().join("Xvfb_screen0"))
    }
}

impl Screen {
    /// As much of it as is on the screen.
    pub(super) fn area(&self, [left, top, width, height]: [u32; 4]) -> RgbImage {
        let file = std::fs::read(&self.0).unwrap();
        let pixels = &file[file.len() - (WIDTH * HEIGHT * 4) as usize..];
        RgbImage::from_fn(width.min(WIDTH.saturating_sub(left)), height.min(HEIGHT.saturating_sub(top)), |x, y| {
            let at = (((top + y) * WIDTH + left + x) * 4) as usize;
            Rgb([pixels[at + 2], pixels[at + 1], pixels[at]])
        })
    }
}
