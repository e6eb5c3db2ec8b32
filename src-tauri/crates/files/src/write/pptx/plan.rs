//! Cuts a document into slides, and places everything on them so that nothing overflows. Lengths are in points.

use std::collections::VecDeque;

use crate::write::document::{Block, Document};
use crate::write::table::{PADDING, Table};
use crate::write::text::{Style, Text};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Frame {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: f64,
    pub(super) height: f64,
}

pub(super) const BODY: Frame = Frame { x: 56.0, y: 116.0, width: 848.0, height: 376.0 };
pub(super) const LEFT: Frame = Frame { width: 340.0, ..BODY };
pub(super) const RIGHT: Frame = Frame { x: 420.0, width: 484.0, ..BODY };
pub(super) const BODY_SIZE: f64 = 20.0;
/// For each level of a list.
pub(super) const INDENT: f64 = 28.0;
/// Above and below the text of a cell, in ems.
pub(super) const CELL_MARGIN: f64 = 0.36;
const GAP: f64 = 14.0;
const LEAST_FIGURE: f64 = 250.0;
pub(super) const MOST_SLIDES: usize = 300;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Title,
    Content,
    Section,
    TwoContent,
    TitleOnly,
}

pub(super) struct Slide {
    pub(super) layout: Layout,
    pub(super) title: Text,
    pub(super) shapes: Vec<(Frame, Shape)>,
    pub(super) notes: String,
}

pub(super) enum Shape {
    Text {
        lines: Vec<Line>,
        size: f64,
    },
    /// Each row comes with its height and whether it holds totals.
    Table {
        table: usize,
        size: f64,
        rows: Vec<(Vec<Text>, f64, bool)>,
    },
    Chart(usize),
    Picture(usize),
}

#[derive(Clone)]
pub(super) struct Line {
    pub(super) text: Text,
    pub(super) level: usize,
    pub(super) mark: Mark,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    None,
    /// More of a list's item.
    Indented,
    Bullet,
    Number(u64),
}

impl Line {
    pub(super) fn size(&self, base: f64) -> f64 {
        if self.level > 0 || self.text.0.iter().all(|span| span.style.code) { base - 2.0 } else { base }
    }

    fn room(&self, width: f64, base: f64) -> f64 {
        (width - INDENT * (self.level + usize::from(self.mark != Mark::None)) as f64) / self.size(base)
    }

    fn height(&self, width: f64, base: f64) -> f64 {
        (self.text.line_starts(self.room(width, base)).len() as f64 * leading(&self.text) + 0.6) * self.size(base)
    }
}

/// In ems. The fonts of other scripts are taller.
pub(super) fn leading(text: &Text) -> f64 {
    if text.plain().chars().any(|c| c > '\u{58f}' && c.is_alphabetic()) { 1.45 } else { 1.2 }
}

fn height(lines: &[Line], width: f64, size: f64) -> f64 {
    lines.iter().map(|line| line.height(width, size)).sum()
}

enum Piece {
    Text(Vec<Line>),
    Table(usize),
    Chart(usize),
    Picture(usize),
}

/// What stands under one heading, which may take several slides.
#[derive(Default)]
struct Topic {
    level: usize,
    title: Text,
    pieces: Vec<Piece>,
    notes: Vec<String>,
}

impl Topic {
    fn line(&mut self, text: &Text, level: usize, mark: Mark, restyle: impl Fn(&mut Style)) {
        let mut line = Line { text: text.clone(), level: level.min(4), mark };
        line.text.0.iter_mut().for_each(|span| restyle(&mut span.style));
        match self.pieces.last_mut() {
            Some(Piece::Text(lines)) => lines.push(line),
            _ => self.pieces.push(Piece::Text(vec![line])),
        }
    }

    /// `depth` counts the lists that it is in.
    fn add(&mut self, block: &Block, depth: usize, mark: Mark, quoted: bool) {
        let level = depth.saturating_sub(1);
        match block {
            Block::Heading(_, text) => self.line(text, level, mark, |style| style.bold = true),
            Block::Paragraph(text) => self.line(text, level, mark, |style| style.italic |= quoted),
            Block::Code(code) => self.line(&Text::new(code, &Style::default()), level, mark, |style| style.code = true),
            Block::Quote(blocks) => blocks.iter().for_each(|block| self.add(block, depth, mark, true)),
            Block::List { start, items } => {
                for (item, number) in items.iter().zip(start.unwrap_or(0)..) {
                    let marks = [start.map_or(Mark::Bullet, |_| Mark::Number(number))].into_iter();
                    let marked = item.iter().zip(marks.chain(std::iter::repeat(Mark::Indented)));
                    marked.for_each(|(block, mark)| self.add(block, depth + 1, mark, quoted));
                }
            }
            Block::Table(at) => self.pieces.push(Piece::Table(*at)),
            Block::Chart(at) => self.pieces.push(Piece::Chart(*at)),
            Block::Picture(at) => self.pieces.push(Piece::Picture(*at)),
            Block::Notes(notes) => self.notes.push(notes.clone()),
            Block::Rule => {}
        }
    }
}

fn topics(blocks: &[Block]) -> Vec<Topic> {
    // Slides start at the highest level that has content directly under it, or at the second.
    let with_content = blocks.windows(2).filter_map(|pair| match pair {
        [_, Block::Heading(..) | Block::Rule | Block::Notes(_)] => None,
        [Block::Heading(level, _), _] if *level > 1 => Some(*level),
        _ => None,
    });
    let slide_level = with_content.min().unwrap_or(2);
    let is_ruled = blocks.iter().any(|block| matches!(block, Block::Rule));
    let mut topics = vec![Topic::default()];
    for (at, block) in blocks.iter().enumerate() {
        let Some(topic) = topics.last_mut() else { break };
        let ends_slide = matches!(blocks.get(at + 1), Some(Block::Rule));
        match block {
            Block::Heading(level, text)
                if is_ruled && ends_slide && topic.level == 1 && *level > 1 && topic.pieces.is_empty() =>
            {
                topic.line(text, 0, Mark::None, |_| {});
            }
            Block::Heading(level, text) if *level <= slide_level || topic.title.is_blank() => {
                topics.push(Topic { level: *level, title: unnumbered(text), ..Topic::default() });
            }
            Block::Rule => topics.push(Topic::default()),
            block => topic.add(block, 0, Mark::None, false),
        }
    }
    topics.retain(|topic| !topic.title.is_blank() || !topic.pieces.is_empty() || !topic.notes.is_empty());
    topics
}

/// Without a label such as "Slide 3:".
fn unnumbered(title: &Text) -> Text {
    let plain = title.plain();
    let rest =
        plain.strip_prefix("Slide ").and_then(|rest| rest.trim_start_matches(char::is_numeric).strip_prefix(": "));
    title.slice(rest.map_or(0, |rest| plain.len() - rest.len())..usize::MAX)
}

pub(super) fn slides(document: &Document) -> Vec<Slide> {
    let mut slides: Vec<Slide> = Vec::new();
    for Topic { level, title, mut pieces, notes } in topics(&document.blocks) {
        let is_subtitle = |lines: &[Line]| {
            lines.iter().all(|line| line.mark == Mark::None) && height(lines, BODY.width, BODY_SIZE) < 150.0
        };
        let opens = slides.is_empty() && level == 1;
        let subtitle = match &pieces[..] {
            [Piece::Text(lines), ..] if opens && is_subtitle(lines) => Some(lines.clone()),
            [Piece::Text(lines)] if level == 1 && is_subtitle(lines) && lines.len() == 1 => Some(lines.clone()),
            _ => None,
        };
        let first = slides.len();
        if opens || subtitle.is_some() || (pieces.is_empty() && level > 0) {
            pieces.drain(..usize::from(subtitle.is_some()));
            let shapes = Vec::from_iter(subtitle.map(|lines| (BODY, Shape::Text { lines, size: BODY_SIZE })));
            let layout = if slides.is_empty() { Layout::Title } else { Layout::Section };
            slides.push(Slide { layout, title: title.clone(), shapes, notes: String::new() });
        }
        let mut flow = Flow { document, pages: Vec::new(), y: f64::INFINITY };
        flow.place(pieces);
        let several = flow.pages.len();
        for (shapes, number) in flow.pages.into_iter().zip(1..) {
            let mut title = title.clone();
            if several > 1 && !title.is_blank() {
                title.push(&format!(" ({number}/{several})"), &Style::default());
            }
            let layout = match shapes.iter().find(|(_, shape)| matches!(shape, Shape::Text { .. })) {
                Some((frame, _)) if *frame == LEFT => Layout::TwoContent,
                Some(_) => Layout::Content,
                None => Layout::TitleOnly,
            };
            slides.push(Slide { layout, title, shapes, notes: String::new() });
        }
        let spoken = first.min(slides.len().saturating_sub(1));
        slides.iter_mut().skip(spoken).take(1).for_each(|slide| slide.notes += &notes.join("\n"));
    }
    slides
}

/// Fills the bodies of one topic's slides from top to bottom.
struct Flow<'a> {
    document: &'a Document,
    pages: Vec<Vec<(Frame, Shape)>>,
    /// How much of the last is taken.
    y: f64,
}

impl Flow<'_> {
    fn place(&mut self, pieces: Vec<Piece>) {
        if let [Piece::Text(lines), other] | [other, Piece::Text(lines)] = &pieces[..]
            && height(lines, BODY.width, 18.0) > 64.0
            && let Some(size) = [18.0, 16.0].into_iter().find(|size| height(lines, LEFT.width, *size) <= LEFT.height)
            && let Some(figure) = figure(other)
        {
            return self.pages.push(vec![(LEFT, Shape::Text { lines: lines.clone(), size }), (RIGHT, figure)]);
        }
        let alone = pieces.len() == 1;
        for (at, piece) in pieces.iter().enumerate() {
            // A line or two that follow, such as a source, stay on the slide.
            let after = match pieces.get(at + 1) {
                Some(Piece::Text(lines)) => {
                    Some(height(lines, BODY.width, 18.0) + GAP).filter(|height| *height < 110.0)
                }
                _ => None,
            };
            match (piece, figure(piece)) {
                (Piece::Text(lines), _) => self.text(lines, alone),
                (Piece::Table(table), _) => self.table(*table, after.unwrap_or(0.0)),
                (_, Some(figure)) => {
                    let room = self.room_for(LEAST_FIGURE);
                    self.put(room - after.filter(|after| room - after >= LEAST_FIGURE).unwrap_or(0.0), figure);
                }
                _ => {}
            }
        }
    }

    /// Turns to a new slide unless that much is left, and returns what is.
    fn room_for(&mut self, height: f64) -> f64 {
        if self.y > 0.0 && BODY.height - self.y < height - 0.01 {
            self.pages.push(Vec::new());
            self.y = 0.0;
        }
        BODY.height - self.y
    }

    fn put(&mut self, height: f64, shape: Shape) {
        if let Some(page) = self.pages.last_mut() {
            page.push((Frame { y: BODY.y + self.y, height, ..BODY }, shape));
        }
        self.y += height + GAP;
    }

    fn text(&mut self, lines: &[Line], alone: bool) {
        let fitting = [BODY_SIZE, 18.0, 16.0].into_iter().find(|size| height(lines, BODY.width, *size) <= BODY.height);
        let size = fitting.filter(|_| alone).unwrap_or(18.0);
        let mut rest = VecDeque::from(lines.to_vec());
        while let Some(first) = rest.front().filter(|_| self.pages.len() <= MOST_SLIDES) {
            let room = self.room_for(first.height(BODY.width, size).min(BODY.height));
            let (mut lines, mut used) = (Vec::new(), 0.0);
            while let Some(mut line) = rest.pop_front() {
                // A subheading stays with what it introduces.
                let led = rest.front().filter(|_| line.text.is_bold() && !lines.is_empty());
                let needed = line.height(BODY.width, size);
                if used + needed + led.map_or(0.0, |next| next.height(BODY.width, size)) <= room + 0.01 {
                    used += needed;
                    lines.push(line);
                    continue;
                } else if lines.is_empty() {
                    let most = (room / line.size(size) - 0.6) / leading(&line.text);
                    let width = line.room(BODY.width, size);
                    lines.push(Line { text: line.text.take_lines(most as usize, width), ..line });
                    line.mark = if line.mark == Mark::None { Mark::None } else { Mark::Indented };
                }
                rest.push_front(line);
                break;
            }
            self.put(if alone || !rest.is_empty() { room } else { used }, Shape::Text { lines, size });
        }
    }

    fn table(&mut self, index: usize, after: f64) {
        let table: &Table = &self.document.tables[index];
        let size = table.type_size(BODY.width, 9.0, if table.rows.len() < 7 { 16.0 } else { 14.0 });
        let rooms: Vec<_> =
            table.widths(BODY.width, size).iter().map(|width| (width / size - PADDING).max(1.0)).collect();
        let measure = |cells: Vec<Text>, total: bool| {
            let heights = cells
                .iter()
                .zip(&rooms)
                .map(|(cell, room)| cell.line_starts(*room * 1.001).len() as f64 * leading(cell));
            let height = (heights.fold(0.0, f64::max) + 2.0 * CELL_MARGIN) * size;
            (cells, height, total)
        };
        let top = |cells: &mut [Text], lines: usize| {
            Vec::from_iter(cells.iter_mut().zip(&rooms).map(|(cell, room)| cell.take_lines(lines, *room)))
        };
        let header = table.has_header().then(|| measure(top(&mut table.header.clone(), 6), false));
        let header_height = header.as_ref().map_or(0.0, |header| header.1);
        // A row that is taller than a slide goes on in another row.
        let most_lines = (((BODY.height - header_height) / size - 2.0 * CELL_MARGIN) / 1.45).max(1.0) as usize;
        let (mut rest, records) = (VecDeque::new(), table.records());
        for (at, mut cells) in table.rows.iter().cloned().enumerate() {
            while cells.iter().any(|cell| !cell.is_blank()) {
                rest.push_back(measure(top(&mut cells, most_lines), at >= records));
            }
        }
        loop {
            let left: f64 = rest.iter().map(|row| row.1).sum();
            let opening: f64 = rest.iter().take(3).map(|row| row.1).sum();
            let room = self.room_for((header_height + opening).min(BODY.height)) - header_height;
            // The rows are shared out, so that the last slide does not get just one.
            let further = ((left + after - room) / (BODY.height - header_height - size * 2.0)).ceil().max(0.0);
            let share = (left + after) / (further + 1.0);
            let (mut rows, mut used) = (Vec::from_iter(header.clone()), 0.0);
            while rest.front().is_some_and(|row| used == 0.0 || (used + row.1 <= room + 0.01 && used < share)) {
                rows.extend(rest.pop_front().inspect(|row| used += row.1));
            }
            self.put(header_height + used, Shape::Table { table: index, size, rows });
            if rest.is_empty() || self.pages.len() > MOST_SLIDES {
                return;
            }
            self.y = f64::INFINITY;
        }
    }
}

fn figure(piece: &Piece) -> Option<Shape> {
    match piece {
        Piece::Chart(at) => Some(Shape::Chart(*at)),
        Piece::Picture(at) => Some(Shape::Picture(*at)),
        Piece::Text(_) | Piece::Table(_) => None,
    }
}
