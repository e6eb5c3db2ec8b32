//! What a person does and sees in the window. Each method waits for what it needs.

use std::time::{Duration, Instant};

use fantoccini::Locator;
use fantoccini::elements::Element;
use fantoccini::key::Key;
use image::RgbImage;
use serde_json::{Value, json};

use super::Window;
use crate::cli::PATIENCE;

impl Window {
    /// Types into the composer and presses Enter.
    pub async fn send(&self, message: &str) {
        self.field("Message").await.send_keys(&format!("{message}{}", Key::Enter)).await.unwrap();
    }

    /// Clicks the last control that has this label, or that holds exactly this text.
    pub async fn click(&self, name: &str) {
        let control =
            "*[self::button or self::a or self::label or @role='menuitem'][not(@disabled or ancestor::*[@hidden])]";
        let named = format!("[@aria-label={name:?} or .//text()[normalize-space()={name:?}]]");
        let path = format!("(//{control}{named})[last()]");
        self.expect(&format!("a control named {name:?}"), async || self.try_click(Locator::XPath(&path)).await).await;
    }

    /// Clicks the middle of what the CSS selector `place` matches.
    pub async fn click_on(&self, place: &str) {
        self.expect(place, async || self.try_click(Locator::Css(place)).await).await;
    }

    /// Replaces the text of the field with this label.
    pub async fn fill(&self, label: &str, text: &str) {
        let field = self.field(label).await;
        field.send_keys(&format!("{}a", Key::Control)).await.unwrap();
        field.send_keys(&format!("{}{}", Key::Backspace, text.replace('\n', &Key::Return))).await.unwrap();
    }

    pub async fn value_of(&self, label: &str) -> String {
        self.field(label).await.prop("value").await.unwrap().unwrap()
    }

    /// Sends keys to whatever has the focus. A modifier among them is held to the end.
    pub async fn press(&self, keys: &str) {
        self.client.active_element().await.unwrap().send_keys(keys).await.unwrap();
    }

    /// Waits until `text` shows in an element that matches the CSS selector `place`.
    pub async fn sees(&self, place: &str, text: &str) {
        self.expect(&format!("{text:?} in {place}"), async || self.text_of(place).await.contains(text).then_some(()))
            .await;
    }

    pub async fn no_longer_sees(&self, place: &str, text: &str) {
        let gone = async || (!self.text_of(place).await.contains(text)).then_some(());
        self.expect(&format!("{text:?} to leave {place}"), gone).await;
    }

    /// The visible text of all that matches the CSS selector `place`.
    pub async fn text_of(&self, place: &str) -> String {
        let script = "return [...document.querySelectorAll(arguments[0])].map(found => found.innerText).join('\\n')";
        self.client.execute(script, vec![json!(place)]).await.unwrap().as_str().unwrap().to_owned()
    }

    /// Waits until a JavaScript expression is truthy, and returns its value.
    pub async fn holds(&self, expression: &str) -> Value {
        let script = format!("return ({expression}) || null");
        let evaluate = async || self.client.execute(&script, vec![]).await.ok().filter(|value| !value.is_null());
        self.expect(expression, evaluate).await
    }

    /// Waits until the pixels drawn for an element satisfy `accept`, and returns them.
    pub async fn paints(&self, place: &str, accept: impl Fn(&RgbImage) -> bool) -> RgbImage {
        let capture = async || self.picture_of(place).await.filter(&accept);
        self.expect(&format!("the right pixels in {place}"), capture).await
    }

    /// Waits until `text` shows in the first frame that matches `frame`, and returns all that shows there.
    pub async fn sees_in_frame(&self, frame: &str, text: &str) -> String {
        let read = async || {
            self.client.find(Locator::Css(frame)).await.ok()?.enter_frame().await.ok()?;
            let shown = self.client.execute("return document.body.innerText", vec![]).await;
            self.client.enter_parent_frame().await.unwrap();
            shown.ok()?.as_str().filter(|shown| shown.contains(text)).map(str::to_owned)
        };
        self.expect(&format!("{text:?} in {frame}"), read).await
    }

    /// The methods act within the first frame that matches `frame` for as long as `work` runs.
    pub async fn in_frame(&self, frame: &str, work: impl Future<Output = ()>) {
        self.client.find(Locator::Css(frame)).await.unwrap().enter_frame().await.unwrap();
        work.await;
        self.client.enter_parent_frame().await.unwrap();
    }

    /// Where `SCREENSHOTS` names a folder, saves a picture of the window there, for a person to look at.
    pub async fn photograph(&self, name: &str) {
        let Some(folder) = std::env::var_os("SCREENSHOTS") else { return };
        // Nothing tells when the last change has faded in and reached the screen.
        tokio::time::sleep(Duration::from_millis(600)).await;
        let file = std::path::Path::new(&folder).join(format!("{name}.png"));
        self.picture_of("html").await.unwrap().save(file).unwrap();
    }

    async fn picture_of(&self, place: &str) -> Option<RgbImage> {
        // The menus stand above the page.
        let script = "const {x, y, width, height} = document.querySelector(arguments[0]).getBoundingClientRect();
            return [screenX + x, screenY + outerHeight - innerHeight + y, width, height].map(Math.round)";
        let area = self.client.execute(script, vec![json!(place)]).await.ok()?;
        Some(self.screen.area(serde_json::from_value(area).ok()?)).filter(|picture| !picture.is_empty())
    }

    async fn field(&self, label: &str) -> Element {
        let labelled = format!("[@aria-label={label:?} or @id=//label[normalize-space()={label:?}]/@for]");
        let path = format!("//*[self::input or self::textarea][not(ancestor::*[@hidden])]{labelled}");
        self.expect(&format!("a field labelled {label:?}"), async || self.at_rest(Locator::XPath(&path)).await).await
    }

    /// The driver aims first and presses later. If the control has moved between the two, the click is held back
    /// from whatever took its place.
    async fn try_click(&self, place: Locator<'_>) -> Option<()> {
        let guard = "const element = arguments[0].closest('select') ?? arguments[0];
            const aim = (window.aim = Object.assign(new AbortController(), {missed: false}));
            addEventListener('click', event => {
                aim.missed = !event.composedPath().includes(element);
                if (aim.missed) event.preventDefault(), event.stopPropagation();
            }, {capture: true, once: true, signal: aim.signal});";
        let element = self.at_rest(place).await?;
        self.client.execute(guard, vec![json!(element)]).await.ok()?;
        let clicked = element.click().await.ok();
        let missed = self.client.execute("aim.abort(); return aim.missed", vec![]).await;
        clicked.filter(|()| !missed.is_ok_and(|missed| missed == true))
    }

    /// The element, if it is on show and nothing is sliding into place. A click on a moving control may miss it.
    async fn at_rest(&self, place: Locator<'_>) -> Option<Element> {
        let script = "const [element] = arguments;
            const ends = animation => animation.effect.getComputedTiming().endTime !== Infinity;
            document.getAnimations().filter(ends).forEach(animation => animation.finish());
            return [...(element.closest('select') ?? element).getClientRects()].map(box => [box.x, box.y]);";
        let element = self.client.find(place).await.ok()?;
        let boxes = async || self.client.execute(script, vec![json!(element)]).await.ok();
        let before = boxes().await.filter(|boxes| *boxes != json!([]))?;
        // A preview's frame has no timers of its own.
        tokio::time::sleep(Duration::from_millis(40)).await;
        (boxes().await? == before).then_some(element)
    }

    async fn expect<T>(&self, what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            if let Some(value) = probe().await {
                return value;
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        panic!("waited in vain for {what}; the window shows:\n{}", self.text_of("body").await)
    }
}
