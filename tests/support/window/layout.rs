//! Where things are in the window: dragging them, and the window's own size.

use fantoccini::Locator;
use fantoccini::actions::{InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction};

use super::Window;

const USUAL_SIZE: (u32, u32) = (1360, 860);
const SMALLEST_SIZE: (u32, u32) = (900, 600);

impl Window {
    /// Drags from the middle of what the CSS selector `from` matches to just above the middle of `to`.
    pub async fn drag_above(&self, from: &str, to: &str) {
        let reach = async |place, y| {
            let element = self.client.find(Locator::Css(place)).await.unwrap();
            PointerAction::MoveToElement { element, duration: None, x: 0.0, y }
        };
        let (press, release) =
            (PointerAction::Down { button: MOUSE_BUTTON_LEFT }, PointerAction::Up { button: MOUSE_BUTTON_LEFT });
        for action in [reach(from, 0.0).await, press, reach(to, -6.0).await, release] {
            self.client.perform_actions(MouseActions::new("mouse".to_owned()).then(action)).await.unwrap();
        }
    }

    /// As `photograph`, in both themes, at the usual size and at the smallest.
    pub async fn photograph_every_way(&self, name: &str) {
        if std::env::var_os("SCREENSHOTS").is_none() {
            return;
        }
        for (width, height) in [SMALLEST_SIZE, USUAL_SIZE] {
            self.client.set_window_size(width, height).await.unwrap();
            self.holds(&format!("innerWidth === {width}")).await;
            for theme in ["dark", "light"] {
                self.holds(&format!("document.documentElement.dataset.theme = '{theme}'")).await;
                self.photograph(&format!("{name}-{width}-{theme}")).await;
            }
        }
    }
}
