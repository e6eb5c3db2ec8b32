//! The app as a window manager and a keyboard meet it, for what WebDriver cannot reach: menus, closing and hiding.

use std::process::{Command, Stdio};
use std::time::Duration;

use super::Desktop;
use super::processes::Program;
use crate::binaries::built;
use crate::cli::eventually;

/// A real Openbox, for as long as this is held.
pub struct WindowManager {
    _program: Program,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shown {
    Open,
    Minimised,
    Hidden,
}

impl Desktop {
    pub async fn manage_windows(&self) -> WindowManager {
        let ready = self.home.folder().join("managed");
        let mut command = Command::new("openbox");
        command.env_clear().envs(self.home.variables()).args(["--startup", &format!("touch {}", ready.display())]);
        let program = Program::spawn(command.stdout(Stdio::null()));
        eventually("Openbox to start", || ready.exists().then_some(())).await;
        WindowManager { _program: program }
    }

    /// Starts `errand-desktop` with no WebDriver. It is killed if the test ends first.
    pub fn launch(&self, arguments: &[&str]) -> tokio::process::Child {
        let mut command = tokio::process::Command::new(built("errand-desktop"));
        command.args(arguments).env_clear().envs(self.home.variables()).kill_on_drop(true);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    /// The state of each window with this title that the window manager knows of.
    pub fn windows(&self, title: &str) -> Vec<(String, Shown)> {
        let listed = self.xprop(&["-root", "_NET_CLIENT_LIST"]);
        let ids = listed.split([' ', ',', '\n']).filter(|word| word.starts_with("0x"));
        ids.filter_map(|id| {
            let told = self.xprop(&["-id", id, "_NET_WM_NAME", "WM_STATE"]);
            let shown = if told.contains("Iconic") { Shown::Minimised } else { Shown::Open };
            told.contains(&format!("= {title:?}\n")).then(|| (id.to_owned(), shown))
        })
        .collect()
    }

    pub async fn shows(&self, title: &str, wanted: Shown) {
        let shown = || self.windows(title).pop().map_or(Shown::Hidden, |(_, shown)| shown);
        eventually(&format!("{title} to be {wanted:?}"), || (shown() == wanted).then_some(())).await;
    }

    /// Brings the window with this title to the front and presses real keys, named as xdotool names them.
    pub async fn press_in(&self, title: &str, keys: &str) {
        let id = self.window_id(title).await;
        self.xdotool(["windowactivate", "--sync", &id, "key", "--delay", "150"].into_iter().chain(keys.split(' ')));
    }

    /// The window manager's own key for what a window's close button does.
    pub async fn close_window(&self) {
        self.press_in("Errand", "alt+F4").await;
    }

    pub async fn resize_window(&self, width: u32, height: u32) {
        self.xdotool([
            "windowsize",
            "--sync",
            &self.window_id("Errand").await,
            &width.to_string(),
            &height.to_string(),
        ]);
    }

    /// Where `SCREENSHOTS` names a folder, saves a picture of the whole screen there, by ImageMagick.
    pub async fn photograph(&self, name: &str) {
        let Some(folder) = std::env::var_os("SCREENSHOTS") else { return };
        tokio::time::sleep(Duration::from_secs(1)).await;
        let file = std::path::Path::new(&folder).join(format!("{name}.png"));
        Command::new("import").args(["-display", &self.display.name, "-window", "root"]).arg(file).status().unwrap();
    }

    async fn window_id(&self, title: &str) -> String {
        eventually(title, || self.windows(title).pop()).await.0
    }

    fn xprop(&self, arguments: &[&str]) -> String {
        let told = Command::new("xprop").args(["-display", &self.display.name]).args(arguments).output();
        String::from_utf8_lossy(&told.expect("xprop; `make test` installs it").stdout).into_owned()
    }
}
