//! Keys and chords, as the events that a real keyboard sends.

use std::str::FromStr;

use chromiumoxide::cdp::browser_protocol::input::{DispatchKeyEventParams, DispatchKeyEventType, InsertTextParams};
use chromiumoxide::keys::{KeyDefinition, USKEYBOARD_LAYOUT};
use futures::future::try_join_all;

use super::{Examined, Gesture};
use crate::cdp::Session;
use crate::turn::{Need, Turn};
use crate::{Context, Error, Outcome, Result};

const ALT: i64 = 1;
const CONTROL: i64 = 2;
const META: i64 = 4;
const SHIFT: i64 = 8;
/// The key that shortcuts use on this system.
const PRIMARY: i64 = if cfg!(target_os = "macos") { META } else { CONTROL };
const MODIFIER_KEYS: [(i64, &str); 4] = [(CONTROL, "Control"), (ALT, "Alt"), (META, "Meta"), (SHIFT, "Shift")];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Modifiers(i64);

/// A key with the modifiers held for it, written like `Enter`, `a` or `Control+Shift+ArrowLeft`.
#[derive(Clone, Debug, PartialEq)]
pub struct Chord {
    modifiers: Modifiers,
    key: String,
}

impl Modifiers {
    pub fn parse<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let bit = |name: &str| match name.trim().to_lowercase().as_str() {
            "alt" | "option" => Ok(ALT),
            "control" | "ctrl" => Ok(CONTROL),
            "meta" | "cmd" | "command" => Ok(META),
            "shift" => Ok(SHIFT),
            "controlormeta" => Ok(PRIMARY),
            _ => Err(Error::Invalid(format!("{name:?} is not a modifier. Use Control, Shift, Alt or Meta."))),
        };
        names.into_iter().try_fold(0, |bits, name| Ok(bits | bit(name)?)).map(Self)
    }

    pub(crate) fn bits(self) -> i64 {
        self.0
    }
}

impl FromStr for Chord {
    type Err = Error;

    fn from_str(chord: &str) -> Result<Self> {
        // The last character belongs to the key, even if it is a plus sign.
        let head = &chord[..chord.char_indices().last().map_or(0, |(at, _)| at)];
        let (modifiers, key) = match head.rfind('+') {
            Some(at) => (
                Modifiers::parse(chord[..at].split('+'))?,
                chord[at + 1..].trim_start_matches(|c| c == ' ' && chord.len() > at + 2),
            ),
            None => (Modifiers::default(), chord),
        };
        let lower = key.to_lowercase().replace(['_', ' '], "");
        let name = match lower.as_str() {
            _ if matches!(key, "\r" | "\n") => "Enter",
            _ if key.chars().count() == 1 => {
                let shortcut = modifiers.0 & !SHIFT != 0 && modifiers.0 & SHIFT == 0;
                let shifted = if modifiers.0 & SHIFT != 0 { key.to_ascii_uppercase() } else { key.to_owned() };
                return Ok(Self { modifiers, key: if shortcut { key.to_ascii_lowercase() } else { shifted } });
            }
            "space" => " ",
            "esc" => "Escape",
            "return" => "Enter",
            "del" => "Delete",
            "ctrl" => "Control",
            name => {
                let names = [name.to_owned(), format!("arrow{name}")];
                let known = |word: &str| names.iter().any(|name| word.eq_ignore_ascii_case(name));
                let found = USKEYBOARD_LAYOUT.iter().find(|known_key| known(known_key.key) || known(known_key.code));
                let advice = "Use one character or a name such as Enter, Tab, Escape, ArrowDown or Control+a.";
                found.ok_or_else(|| Error::Invalid(format!("{key:?} is not a key. {advice}")))?.key
            }
        };
        Ok(Self { modifiers, key: if name == "\r" { "Enter" } else { name }.to_owned() })
    }
}

impl Chord {
    /// A key as a keyboard reports it, with what Shift, Caps Lock or AltGr have made of a character already applied.
    pub fn as_pressed(key: &str, modifiers: &[String]) -> Option<Self> {
        let mut modifiers = Modifiers::parse(modifiers.iter().map(String::as_str)).ok()?;
        if key.chars().count() != 1 {
            return definition(key).map(|known| Self { modifiers, key: known.key.to_owned() });
        }
        // Windows reports AltGr as both, and macOS composes characters with Option.
        if modifiers.0 & (CONTROL | ALT) == CONTROL | ALT || (cfg!(target_os = "macos") && modifiers.0 & !SHIFT == ALT)
        {
            modifiers.0 &= SHIFT;
        }
        Some(Self { modifiers, key: key.to_owned() })
    }

    /// Whether it enters a character, or pastes.
    pub fn writes(&self) -> bool {
        self.key.chars().count() == 1 && (self.modifiers.0 & !SHIFT == 0 || self.key == "v") || self.key == "Insert"
    }

    pub fn may_leave_field(&self) -> bool {
        matches!(self.key.as_str(), "Enter" | "Tab") || self.holds_alt()
    }

    pub(crate) fn key(&self) -> &str {
        &self.key
    }

    pub(crate) fn holds_alt(&self) -> bool {
        self.modifiers.0 & ALT != 0
    }

    pub(crate) fn plain(key: &str) -> Self {
        Self { modifiers: Modifiers::default(), key: key.to_owned() }
    }

    pub(crate) fn shortcut(key: &str) -> Self {
        Self { modifiers: Modifiers(PRIMARY), key: key.to_owned() }
    }

    pub(crate) fn shifted(key: &str) -> Self {
        Self { modifiers: Modifiers(SHIFT), key: key.to_owned() }
    }

    pub(crate) fn typed(character: char) -> Self {
        let shifted = character.is_ascii_uppercase() || r#"~!@#$%^&*()_+{}|:"<>?"#.contains(character);
        Self { modifiers: Modifiers(if shifted { SHIFT } else { 0 }), key: character.to_string() }
    }

    /// The modifier keys go down first and come up last, since some pages track them by their own events.
    fn events(&self) -> Vec<DispatchKeyEventParams> {
        let held: Vec<_> = MODIFIER_KEYS.iter().filter(|(bit, _)| self.modifiers.0 & bit != 0).collect();
        let mut events = Vec::new();
        let mut bits = 0;
        for (bit, name) in &held {
            bits |= bit;
            events.push(key_event(DispatchKeyEventType::RawKeyDown, name, bits));
        }
        let text = match self.key.as_str() {
            _ if bits & !SHIFT != 0 => None,
            "Enter" => Some("\r".to_owned()),
            key => (key.chars().count() == 1).then(|| key.to_owned()),
        };
        let kind = if text.is_some() { DispatchKeyEventType::KeyDown } else { DispatchKeyEventType::RawKeyDown };
        let commands = self.editing_command().map(|command| vec![command.to_owned()]);
        events.push(DispatchKeyEventParams {
            unmodified_text: text.clone(),
            text,
            commands,
            ..key_event(kind, &self.key, bits)
        });
        events.push(key_event(DispatchKeyEventType::KeyUp, &self.key, bits));
        for (bit, name) in held.iter().rev() {
            bits &= !bit;
            events.push(key_event(DispatchKeyEventType::KeyUp, name, bits));
        }
        events
    }

    /// On macOS these shortcuts belong to the menu bar, which a page's keys never reach, so they are named outright.
    fn editing_command(&self) -> Option<&'static str> {
        let commands = [("a", "selectAll"), ("c", "copy"), ("v", "paste"), ("x", "cut"), ("z", "undo")];
        commands.iter().find(|(key, _)| self.modifiers.0 == PRIMARY && self.key == *key).map(|(_, command)| *command)
    }
}

fn definition(key: &str) -> Option<&'static KeyDefinition> {
    USKEYBOARD_LAYOUT.iter().filter(|known| known.key == key).min_by_key(|known| known.code.starts_with("Numpad"))
}

fn key_event(kind: DispatchKeyEventType, key: &str, modifiers: i64) -> DispatchKeyEventParams {
    DispatchKeyEventParams {
        key: Some(key.to_owned()),
        code: definition(key).map(|known| known.code.to_owned()),
        windows_virtual_key_code: definition(key).map(|known| known.key_code),
        modifiers: Some(modifiers),
        ..DispatchKeyEventParams::new(kind)
    }
}

impl Context {
    /// Sends a chord to whatever has the focus.
    pub async fn press(&self, chord: &Chord, times: usize) -> Result<Outcome> {
        let mut turn = self.turn(Need::Page).await?;
        let mut step = turn.begin(None).await?;
        step.draws = true;
        // The first press may bring up something else for the next to work.
        let works = matches!(chord.key(), "Enter" | " " | "Delete") || chord.holds_alt();
        let (rounds, each) = if works { (times, 1) } else { (1, times) };
        for round in 0..rounds {
            let vetted = async { turn.vet(turn.focused().await?.as_ref(), Gesture::Key(chord)).await }.await;
            match vetted {
                Err(error) if round == 0 => return Err(error),
                Err(error) => {
                    step.failure = Some(format!("Stopped after {round} of {times} presses. {error}"));
                    break;
                }
                Ok(()) => turn.send_keys(&turn.session()?, &vec![chord.clone(); each]).await?,
            }
            turn.memory.examined = Examined::default();
        }
        turn.finish(step).await
    }
}

impl Turn<'_> {
    pub(crate) async fn send_keys(&self, session: &Session, chords: &[Chord]) -> Result<()> {
        for batch in chords.chunks(25) {
            let sent = try_join_all(batch.iter().flat_map(Chord::events).map(|event| session.send(event)));
            self.deliver(session, sent).await?;
        }
        Ok(())
    }

    /// Enters text at once, as an input method does: editors neither indent nor complete it, and a line break in it
    /// cannot send a message. The key that follows is for pages that listen only to keys.
    pub(super) async fn insert_text(&self, session: &Session, text: &str) -> Result<()> {
        self.deliver(session, session.send(InsertTextParams::new(text))).await?;
        self.deliver(session, session.send(key_event(DispatchKeyEventType::KeyUp, "Unidentified", 0))).await
    }

    /// Runs one of the browser's editing commands, with a key that means nothing to the page.
    pub(crate) async fn send_command(&self, session: &Session, command: &str) -> Result<()> {
        let down = key_event(DispatchKeyEventType::RawKeyDown, "Unidentified", 0);
        self.deliver(session, session.send(DispatchKeyEventParams { commands: Some(vec![command.to_owned()]), ..down }))
            .await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chords_are_read_as_people_write_them() {
        let cases = [
            ("Enter", 0, "Enter"),
            ("esc", 0, "Escape"),
            ("page down", 0, "PageDown"),
            ("down", 0, "ArrowDown"),
            ("Space", 0, " "),
            ("+", 0, "+"),
            ("Control++", CONTROL, "+"),
            ("ctrl+A", CONTROL, "a"),
            ("Shift+a", SHIFT, "A"),
            ("Control + Shift + ArrowLeft", CONTROL | SHIFT, "ArrowLeft"),
            ("é", 0, "é"),
        ];
        for (written, bits, key) in cases {
            assert_eq!(written.parse(), Ok(Chord { modifiers: Modifiers(bits), key: key.to_owned() }), "{written}");
        }
        for nonsense in ["", "Hyper+a", "Enterr"] {
            assert!(matches!(nonsense.parse::<Chord>(), Err(Error::Invalid(_))), "{nonsense}");
        }
    }
}
