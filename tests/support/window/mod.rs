//! The real `errand-desktop`, on a display, a session bus and a home of its own, driven through WebDriver.

mod audit;
mod display;
mod input;
mod layout;
mod page;
mod panel;
mod processes;
mod session;

use std::ffi::OsString;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use rustix::process::{Signal, kill_process};
use serde_json::json;

use crate::binaries::built;
use crate::cli::{Home, eventually};
use crate::keyring::Keyring;
use audit::Findings;
pub use display::Display;
use display::Screen;
pub use panel::{Notification, Panel};
use processes::Program;
pub use session::{Shown, WindowManager};

/// A person's computer. The windows opened on it, one after another, share its home with the CLI.
pub struct Desktop {
    display: Display,
    _bus: Keyring,
    pub home: Home,
}

impl Desktop {
    /// It has no keyring, unless `variables` name another bus.
    pub fn start(variables: impl IntoIterator<Item = (&'static str, String)>) -> Self {
        let (home, bus) = (Home::new(), Keyring::without_service());
        let display = Display::start();

        // This stands in for the person's own browser.
        let opener = home.folder().join("xdg-open");
        std::fs::write(&opener, "#!/bin/sh\necho \"$1\" >> \"$HOME/opened\"\n").unwrap();
        std::fs::set_permissions(opener, PermissionsExt::from_mode(0o755)).unwrap();

        let own: [(_, OsString); _] = [
            ("PATH", format!("{}:{}", home.folder().display(), std::env::var("PATH").unwrap()).into()),
            ("DISPLAY", display.name.clone().into()),
            ("LANG", "C.UTF-8".into()),
            ("XDG_RUNTIME_DIR", home.folder().into()),
        ];
        Self { home: home.with(own).with(bus.environment()).with(variables), display, _bus: bus }
    }

    /// The addresses and files handed to the person's own programs, one a line.
    pub fn opened_links(&self) -> String {
        std::fs::read_to_string(self.home.folder().join("opened")).unwrap_or_default()
    }

    pub async fn open(&self) -> Window {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut command = Command::new("WebKitWebDriver");
        command.env_clear().envs(self.home.variables()).env("TAURI_WEBVIEW_AUTOMATION", "true");
        let driver = Program::spawn(command.arg(format!("--port={}", address.port())).stdout(Stdio::null()));
        eventually("WebKitWebDriver to listen", || TcpStream::connect(address).ok()).await;

        let options = json!({"binary": built("errand-desktop"), "args": []});
        let client = ClientBuilder::new(HttpConnector::new())
            .capabilities([("webkitgtk:browserOptions".to_owned(), options)].into_iter().collect())
            .connect(&format!("http://{address}"))
            .await
            .unwrap();
        Window { client, driver, screen: self.display.screen(), findings: Findings::default() }
    }
}

/// Dropping it ends the app.
pub struct Window {
    client: Client,
    driver: Program,
    screen: Screen,
    findings: Findings,
}

impl Window {
    /// Ends the app in an orderly way, as its Quit does.
    pub async fn quit(self) {
        self.end(Signal::INT).await;
    }

    /// `kill -9`, of the app alone.
    pub async fn kill(self) {
        self.end(Signal::KILL).await;
    }

    async fn end(self, signal: Signal) {
        let [app] = self.driver.children()[..] else { panic!("the app is not running") };
        kill_process(app, signal).unwrap();
        self.ends().await;
    }

    pub async fn ends(self) {
        eventually("the app to end", || self.driver.children().is_empty().then_some(())).await;
    }
}
