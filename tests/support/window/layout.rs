//! Moving things in the window, and moving through it by keyboard.

use fantoccini::Locator;
use fantoccini::actions::{InputSource, KeyAction, KeyActions, MOUSE_BUTTON_LEFT, MouseActions, PointerAction};
use fantoccini::key::Key;

use super::Window;

/// The names of what has the focus, and whether anything on the screen marks it.
const FOCUS: &str = "const focused = document.activeElement;
    const names = [focused.getAttribute('aria-label'), focused.labels?.[0]?.innerText, focused.innerText];
    const looks = () => [focused, focused.parentElement, focused.parentElement.parentElement].map(part => {
        part?.getAnimations().forEach(animation => animation.finish());
        const style = part && getComputedStyle(part);
        return style && [style.outlineStyle, style.borderColor, style.boxShadow, style.backgroundColor];
    }).join();
    const marked = looks();
    focused.blur();
    const plain = looks();
    focused.focus();
    return [names.filter(Boolean).map(name => name.trim().split('\\n')[0]), marked !== plain];";
const MOST_TAB_STOPS: usize = 60;

impl Window {
    /// Presses Tab until the control with this name has the focus, which must show.
    pub async fn tab_to(&self, name: &str) {
        let mut passed = Vec::new();
        while passed.len() < MOST_TAB_STOPS {
            let focus = self.client.execute(FOCUS, vec![]).await.unwrap();
            let (names, marked): (Vec<String>, bool) = serde_json::from_value(focus).unwrap();
            if names.iter().any(|own| own == name) {
                return assert!(marked, "nothing shows that {name:?} has the focus, after {passed:?}");
            }
            passed.push(names);
            self.strike(Key::Tab).await;
        }
        panic!("Tab never reaches {name:?}, only {passed:?}");
    }

    /// Presses one key. Unlike `press`, the driver does not give anything the focus first.
    pub async fn strike(&self, key: Key) {
        let value = char::from(key);
        let keys = KeyActions::new("keys".to_owned()).then(KeyAction::Down { value }).then(KeyAction::Up { value });
        self.client.perform_actions(keys).await.unwrap();
    }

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
}
