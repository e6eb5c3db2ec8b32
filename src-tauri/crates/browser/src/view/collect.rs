//! Gathers each frame's lines and splices them into one view.

use std::collections::HashSet;

use futures::FutureExt;
use futures::future::{BoxFuture, join_all};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Line, MORE_HEADINGS, Part, View};
use crate::refs::Place;
use crate::turn::{Element, Turn};
use crate::{Error, Notice, Rect, Result};

const DEEPEST_FRAME: usize = 6;
const MOST_FRAMES: usize = 12;
/// Each round opens one more level of closed shadow roots.
const DEEPEST_CLOSED_ROOT: usize = 6;

/// What `look` and `search` return.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Share {
    url: String,
    title: String,
    kind: String,
    width: f64,
    position: String,
    lines: Vec<RawLine>,
    blocked: Vec<RawLine>,
    above: Option<RawSide>,
    below: Option<RawSide>,
    pub(super) cut_short: bool,
    displaced: Vec<u64>,
    messages: Vec<String>,
    pub(super) matches: usize,
    pub(super) unseen: usize,
    pub(super) folded: usize,
}

#[derive(Deserialize)]
struct RawLine {
    key: u64,
    depth: usize,
    role: String,
    name: String,
    detail: String,
    local: Option<u64>,
    bounds: Rect,
    ticking: bool,
    #[serde(default)]
    placed: bool,
    frame: Option<ChildFrame>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct ChildFrame {
    pub(crate) id: Option<String>,
    content: Rect,
    pub(crate) backdrop: Value,
}

#[derive(Deserialize)]
struct RawSide {
    #[serde(flatten)]
    side: Side,
    lines: Vec<RawLine>,
    more: bool,
}

/// What lies above or below the screen.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Side {
    screens: u64,
    pub(crate) controls: u64,
    exact: bool,
}

/// A frame's share, and those of the frames that its lines show.
pub(super) struct Tree {
    frame: String,
    document: u64,
    pub(super) share: Share,
    pub(super) children: Vec<Result<Tree>>,
}

/// A tree made flat.
#[derive(Default)]
pub(super) struct Spliced {
    pub(super) lines: Vec<Line>,
    displaced: HashSet<(u64, u64)>,
    frames: Vec<String>,
    messages: Vec<String>,
}

impl Turn<'_> {
    /// The current tab's view or, with `within`, all of one element.
    pub(crate) async fn view(&mut self, within: Option<&Element>) -> Result<View> {
        let frame = within.map_or(&self.tab, |element| &element.frame).clone();
        let request = json!({ "band": null, "backdrop": null, "within": within.map(|element| element.local) });
        let screen = within.is_none().then(|| self.screen());
        let mut tree = self.gather(frame, "look", request, screen, 0).await?;
        let share = &mut tree.share;
        if share.kind == "application/pdf" {
            self.memory.notices.push(Notice::Pdf);
            share.lines.clear();
        }
        let side = |raw: &Option<RawSide>| raw.as_ref().map(|raw| raw.side);
        let (above, below, modal) = (side(&share.above), side(&share.below), !share.blocked.is_empty());
        let [url, title, position] = [&mut share.url, &mut share.title, &mut share.position].map(std::mem::take);
        let url = if url.starts_with("chrome-error:") { self.with_tab(|tab| tab.url.clone())? } else { url };
        if within.is_none() {
            self.change_tab(|tab| tab.title.clone_from(&title))?;
        }
        let document = tree.document;
        let Spliced { lines, displaced, frames, messages } = self.splice(tree);
        self.memory.notices.extend(messages.into_iter().map(Notice::Message));
        let mut view = View { document, url, title, position, lines, modal, displaced, frames, above, below };
        view.fit(self.inner.view_budget());
        Ok(view)
    }

    pub(crate) fn screen(&self) -> Rect {
        let viewport = self.viewport();
        Rect::sized(viewport.width.into(), viewport.height.into())
    }

    /// Calls a function that walks the page, again for as long as it turns up closed shadow roots.
    pub(crate) async fn walk(&self, frame: &str, function: &str, request: &Value) -> Result<Value> {
        let mut answer: Value = self.call(frame, function, json!([request])).await?;
        for _ in 0..DEEPEST_CLOSED_ROOT {
            if answer["unprobed"] != true {
                break;
            }
            let world = self.world(frame).await?;
            if !self.guard(frame, self.patience, world.open_closed_roots()).await? {
                break;
            }
            let messages = answer["messages"].take();
            answer = self.call(frame, function, json!([request])).await?;
            answer["messages"] = if messages.is_array() { messages } else { json!([]) };
        }
        Ok(answer)
    }

    /// `visible` is the part of the frame that is on screen, where that limits what its children show.
    pub(super) fn gather<'a>(
        &'a self,
        frame: String,
        function: &'a str,
        request: Value,
        visible: Option<Rect>,
        depth: usize,
    ) -> BoxFuture<'a, Result<Tree>> {
        async move {
            let document = self.frame(&frame)?.document;
            let share: Share = serde_json::from_value(self.walk(&frame, function, &request).await?)
                .map_err(|error| Error::Script(error.to_string()))?;
            if self.frame(&frame)?.document != document {
                return Err(Error::PageChanged);
            }
            let children =
                share.lines.iter().filter_map(|line| line.frame.as_ref()).enumerate().map(|(index, child)| {
                    let mut request = request.clone();
                    request["backdrop"] = child.backdrop.clone();
                    request["within"] = Value::Null;
                    let (content, height) = (child.content, child.content.height().max(1.0));
                    // A frame that fits on a screen is shown whole, so that a form in it is never cut in two.
                    let part = visible
                        .filter(|visible| height > visible.height())
                        .and_then(|visible| visible.overlap(content));
                    let band =
                        part.map_or([0.0, 1.0], |part| [part.top, part.bottom].map(|y| (y - content.top) / height));
                    request["band"] = json!(band);
                    let visible = visible.map(|_| Rect {
                        left: 0.0,
                        top: band[0] * height,
                        right: content.width(),
                        bottom: band[1] * height,
                    });
                    let id = child.id.clone().filter(|_| depth < DEEPEST_FRAME && index < MOST_FRAMES);
                    async move {
                        let id = id.ok_or_else(|| Error::Invalid("not shown".to_owned()))?;
                        self.gather(id, function, request, visible, depth + 1).await
                    }
                });
            let children = join_all(children).await;
            Ok(Tree { frame, document, share, children })
        }
        .boxed()
    }

    pub(super) fn splice(&mut self, tree: Tree) -> Spliced {
        let Tree { frame, document, share, children } = tree;
        let mut spliced = Spliced {
            lines: Vec::new(),
            displaced: share.displaced.iter().map(|key| (document, *key)).collect(),
            frames: vec![frame.clone()],
            messages: share.messages,
        };
        let line = |turn: &mut Self, raw: RawLine, part| Line {
            key: Some((document, raw.key)),
            reference: raw.local.map(|local| turn.memory.refs.number(Place { frame: frame.clone(), document, local })),
            depth: raw.depth + usize::from(part == Part::Blocked),
            role: raw.role,
            name: raw.name,
            detail: raw.detail,
            bounds: raw.bounds,
            ticking: raw.ticking,
            placed: raw.placed,
            part,
        };
        let map = |turn: &mut Self, word: &str, raw: Option<RawSide>| {
            let Some(RawSide { side, lines, more }) = raw else { return Vec::new() };
            let landmarks: Vec<_> = lines.into_iter().map(|raw| line(turn, raw, Part::Map)).collect();
            let rest = more.then(|| Line::remark(1, MORE_HEADINGS.to_owned(), Part::Map));
            [Line::remark(0, side.describe(word), Part::Map)].into_iter().chain(landmarks).chain(rest).collect()
        };

        spliced.lines.extend(map(self, "above", share.above));
        let mut children = children.into_iter();
        for mut raw in share.lines {
            let child = raw.frame.take().zip(raw.role.eq("frame").then(|| children.next()).flatten());
            spliced.lines.push(line(self, raw, Part::Screen));
            if let Some((owner, child)) = child {
                self.splice_frame(&mut spliced, &owner, child);
            }
        }
        if share.cut_short {
            let remark = "(the page is too dense to list further: scroll, search or read it)".to_owned();
            spliced.lines.push(Line::remark(0, remark, Part::Map));
        }
        if !share.blocked.is_empty() {
            spliced.lines.push(Line::remark(0, "blocked until the above is closed:".to_owned(), Part::Blocked));
            spliced.lines.extend(share.blocked.into_iter().map(|raw| line(self, raw, Part::Blocked)));
        }
        spliced.lines.extend(map(self, "below", share.below));
        spliced
    }

    /// Completes the last line, which stands for a frame, and puts the frame's lines under it.
    fn splice_frame(&mut self, spliced: &mut Spliced, owner: &ChildFrame, child: Result<Tree>) {
        let address = owner.id.as_ref().and_then(|id| self.frame(id).ok()).map(|frame| frame.url).unwrap_or_default();
        let host = url::Url::parse(&address).ok().and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default();
        let state = match &child {
            Ok(tree) if tree.share.kind == "application/pdf" => format!("(a PDF at {address})"),
            Ok(tree) => tree.share.position.clone(),
            Err(Error::PageChanged) => "(still loading)".to_owned(),
            Err(Error::Invalid(_)) => "(not shown)".to_owned(),
            Err(_) => "(not responding)".to_owned(),
        };
        let Some(heading) = spliced.lines.last_mut() else { return };
        heading.detail = format!("{host} {state}").trim().to_owned();
        let depth = heading.depth + 1;
        let Ok(tree) = child else { return };
        let width = tree.share.width;
        let inner = self.splice(tree);
        spliced.lines.extend(inner.lines.into_iter().map(|line| Line {
            depth: line.depth + depth,
            bounds: line.bounds.out_of_frame(owner.content, width),
            ..line
        }));
        spliced.displaced.extend(inner.displaced);
        spliced.frames.extend(inner.frames);
        spliced.messages.extend(inner.messages);
    }
}

impl Share {
    pub(super) fn forget_lines(&mut self) {
        self.lines.clear();
    }
}

impl Side {
    fn describe(self, word: &str) -> String {
        let plural = |count: u64| if count == 1 { "" } else { "s" };
        let Self { screens, controls, exact } = self;
        let about = if exact { "" } else { "about " };
        format!("{word}: {screens} screen{}, {about}{controls} control{}", plural(screens), plural(controls))
    }
}
