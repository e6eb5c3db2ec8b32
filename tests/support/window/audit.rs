//! Whether everyone can use a screen: axe-core's rules, the keyboard's reach, and the smallest window.

use std::cell::RefCell;
use std::fs::read_to_string;

use super::Window;
use crate::binaries::in_tests;

const USUAL_SIZE: (u32, u32) = (1360, 860);
const SMALLEST_SIZE: (u32, u32) = (900, 600);

/// They fail the test when its window closes, so that one run names the faults of every screen.
#[derive(Default)]
pub(super) struct Findings(RefCell<Vec<String>>);

impl Drop for Findings {
    fn drop(&mut self) {
        let found = self.0.get_mut().join("\n");
        if std::thread::panicking() {
            eprintln!("{found}");
        } else {
            assert!(found.is_empty(), "some screens shut people out:\n{found}");
        }
    }
}

impl Window {
    /// Checks the screen dark at the smallest size and light at the usual one, and photographs it all four ways.
    pub async fn audit(&self, name: &str) {
        let own_theme = self.holds("document.documentElement.dataset.theme ?? 'system'").await;
        let photographing = std::env::var_os("SCREENSHOTS").is_some();
        for ((width, height), other, theme) in [(SMALLEST_SIZE, "light", "dark"), (USUAL_SIZE, "dark", "light")] {
            self.client.set_window_size(width, height).await.unwrap();
            self.holds(&format!("innerWidth === {width}")).await;
            for theme in [other, theme].into_iter().skip(usize::from(!photographing)) {
                self.holds(&format!("document.documentElement.dataset.theme = '{theme}'")).await;
                self.photograph(&format!("{name}-{width}-{theme}")).await;
            }
            let found =
                self.barriers().await.into_iter().map(|fault| format!("{name}, {width} wide, {theme}: {fault}"));
            self.findings.0.borrow_mut().extend(found);
        }
        self.holds(&format!("document.documentElement.dataset.theme = {own_theme}")).await;
    }

    /// What `audit.js` finds on the screen as it stands.
    pub async fn barriers(&self) -> Vec<String> {
        if self.holds("typeof audit").await == "undefined" {
            for script in ["node_modules/axe-core/axe.min.js", "support/window/audit.js"] {
                self.client.execute(&read_to_string(in_tests(script)).unwrap(), vec![]).await.unwrap();
            }
        }
        // The panels take their new sizes a frame after the window does.
        let script = "const frame = () => new Promise(requestAnimationFrame);
            frame().then(frame).then(audit).then(arguments[0], thrown => arguments[0]([String(thrown)]))";
        serde_json::from_value(self.client.execute_async(script, vec![]).await.unwrap()).unwrap()
    }

    pub async fn photograph_every_way(&self, name: &str) {
        if std::env::var_os("SCREENSHOTS").is_some() {
            self.audit(name).await;
        }
    }
}
