//! Follows a page's drawing instructions, to find each glyph and where it stands.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use lopdf::content::Content;
use lopdf::{Dictionary, Document, Object, ObjectId};

use super::endless;
use super::font::Font;
use super::guard::expand;
use super::layout::Glyph;
use crate::Error;

const DEEPEST_FORM: usize = 16;
const MOST_SAVED_STATES: usize = 1_000;
const MOST_GLYPHS_A_PAGE: usize = 1_000_000;
/// What is charged for drawing a form or loading a font, so that tiny ones cannot be repeated without end.
const FORM_COST: usize = 1_000;
const FONT_COST: usize = 10_000;
const MOST_KEPT_FONTS: usize = 200;

type Matrix = [f32; 6];
const IDENTITY: Matrix = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0];

#[derive(Clone, Default)]
struct State<'a> {
    transform: Matrix,
    font: Option<Rc<Font<'a>>>,
    size: f32,
    letter_spacing: f32,
    word_spacing: f32,
    stretch: f32,
    leading: f32,
}

pub(super) struct Reader<'a> {
    document: &'a Document,
    /// In bytes of instructions.
    left: usize,
    fonts: HashMap<*const Dictionary, Rc<Font<'a>>>,
    open_forms: Vec<ObjectId>,
    /// The forms that are known to draw no text.
    drawings: HashSet<ObjectId>,
    glyphs: Vec<Glyph>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(document: &'a Document, allowance: usize) -> Self {
        let (fonts, open_forms, drawings, glyphs) = Default::default();
        Self { document, left: allowance, fonts, open_forms, drawings, glyphs }
    }

    /// In the order in which they are drawn.
    pub(super) fn page(&mut self, page: ObjectId, resources: Option<&'a Object>) -> Result<Vec<Glyph>, Error> {
        let mut content = Vec::new();
        for id in self.document.get_page_contents(page) {
            if let Ok(stream) = self.document.get_object(id).and_then(Object::as_stream) {
                content.extend(expand(stream, &mut self.left)?);
                content.push(b'\n');
            }
        }
        self.run(&content, resources, State { transform: IDENTITY, stretch: 1.0, ..State::default() })?;
        Ok(std::mem::take(&mut self.glyphs))
    }

    fn run(&mut self, content: &[u8], resources: Option<&'a Object>, mut state: State<'a>) -> Result<(), Error> {
        let (mut saved, mut marks) = (Vec::new(), Vec::new());
        let (mut line, mut pen) = (IDENTITY, IDENTITY);
        for operation in Content::decode_iter(content).map_while(Result::ok) {
            let (operator, operands) = (operation.operator.as_str(), operation.operands.as_slice());
            let number = |index: usize| operands.get(index).and_then(|operand| operand.as_float().ok()).unwrap_or(0.0);
            match operator {
                "q" if saved.len() < MOST_SAVED_STATES => saved.push(state.clone()),
                "Q" => state = saved.pop().unwrap_or(state),
                "cm" => state.transform = matrix(operands).map_or(state.transform, |by| times(by, state.transform)),
                "BT" | "Tm" => line = matrix(operands).unwrap_or(IDENTITY),
                "Td" => line = moved(line, number(0), number(1)),
                "TD" => (line, state.leading) = (moved(line, number(0), number(1)), -number(1)),
                "T*" | "'" | "\"" => line = moved(line, 0.0, -state.leading),
                "TL" => state.leading = number(0),
                "Tc" => state.letter_spacing = number(0),
                "Tw" => state.word_spacing = number(0),
                "Tz" => state.stretch = number(0) / 100.0,
                "Tf" => (state.font, state.size) = (self.font(resources, operands.first())?, number(1)),
                "Do" => self.form(resources, operands.first(), &state)?,
                "BMC" | "BDC" if marks.len() < MOST_SAVED_STATES => {
                    marks.push(actual_text(operands).map(|text| (self.glyphs.len(), text)));
                }
                "EMC" => marks.pop().flatten().into_iter().for_each(|(start, text)| self.replace(start, text)),
                _ => {}
            }
            if matches!(operator, "BT" | "Tm" | "Td" | "TD" | "T*" | "'" | "\"") {
                pen = line;
            }
            if operator == "\"" {
                (state.word_spacing, state.letter_spacing) = (number(0), number(1));
            }
            match (operator, operands.last()) {
                ("TJ", Some(Object::Array(pieces))) => self.show(pieces, &state, &mut pen)?,
                ("Tj" | "'" | "\"", Some(text)) => self.show(std::slice::from_ref(text), &state, &mut pen)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn show(&mut self, pieces: &[Object], state: &State, pen: &mut Matrix) -> Result<(), Error> {
        let Some(font) = &state.font else { return Ok(()) };
        for piece in pieces {
            if let Ok(thousandths) = piece.as_float() {
                *pen = moved(*pen, -thousandths / 1000.0 * state.size * state.stretch, 0.0);
            }
            for code in piece.as_str().unwrap_or_default().chunks(font.code_length) {
                let (text, width) = font.glyph(code);
                let [a, b, c, d, x, y] = times(*pen, state.transform);
                // Places are measured along the baseline and across it, so turned text reads like any other.
                let scale = a.hypot(b).max(f32::MIN_POSITIVE);
                let (cos, sin, size) = (a / scale, b / scale, (state.size * c.hypot(d)).abs());
                let (start, baseline) = (x * cos + y * sin, y * cos - x * sin);
                // A little spacing spreads a word's letters, and more than that parts words.
                let spread = state.letter_spacing.min(state.size.abs() / 2.0);
                let end = start + (width * state.size + spread) * state.stretch * scale;
                self.glyphs.push(Glyph { text, start, end, baseline, size });
                let spacing = state.letter_spacing + if code == b" " { state.word_spacing } else { 0.0 };
                *pen = moved(*pen, (width * state.size + spacing) * state.stretch, 0.0);
                if self.glyphs.len() > MOST_GLYPHS_A_PAGE {
                    return Err(endless());
                }
            }
        }
        Ok(())
    }

    /// Makes one glyph of those from `first` on. This is how joined and reordered letters are spelled out.
    fn replace(&mut self, first: usize, text: String) {
        let drawn = self.glyphs.split_off(first.min(self.glyphs.len()));
        let (start, end) =
            drawn.iter().fold((f32::MAX, f32::MIN), |(a, b), glyph| (a.min(glyph.start), b.max(glyph.end)));
        let widest = drawn.into_iter().max_by(|a, b| (a.end - a.start).total_cmp(&(b.end - b.start)));
        self.glyphs.extend(widest.map(|glyph| Glyph { text, start, end, ..glyph }));
    }

    fn resource(
        &self,
        resources: Option<&'a Object>,
        kind: &[u8],
        name: Option<&Object>,
    ) -> Option<(Option<ObjectId>, &'a Object)> {
        let named = resources?.as_dict().ok()?.get_deref(kind, self.document).and_then(Object::as_dict).ok()?;
        self.document.dereference(named.get(name?.as_name().ok()?).ok()?).ok()
    }

    fn font(&mut self, resources: Option<&'a Object>, name: Option<&Object>) -> Result<Option<Rc<Font<'a>>>, Error> {
        let Some((_, Object::Dictionary(font))) = self.resource(resources, b"Font", name) else { return Ok(None) };
        let key = std::ptr::from_ref(font);
        if !self.fonts.contains_key(&key) {
            self.charge(FONT_COST)?;
            if let Ok(map) = font.get_deref(b"ToUnicode", self.document).and_then(Object::as_stream) {
                expand(map, &mut self.left)?;
            }
            if self.fonts.len() == MOST_KEPT_FONTS {
                self.fonts.clear();
            }
            self.fonts.insert(key, Rc::new(Font::new(self.document, font)));
        }
        Ok(self.fonts.get(&key).cloned())
    }

    fn form(&mut self, resources: Option<&'a Object>, name: Option<&Object>, state: &State<'a>) -> Result<(), Error> {
        let Some((Some(id), Object::Stream(form))) = self.resource(resources, b"XObject", name) else { return Ok(()) };
        let is_form = form.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Form");
        let loops = self.open_forms.contains(&id) || self.open_forms.len() == DEEPEST_FORM;
        if !is_form || loops || self.drawings.contains(&id) {
            return Ok(());
        }
        self.charge(FORM_COST)?;
        let content = expand(form, &mut self.left)?;
        if !content.windows(2).any(|operator| operator == b"BT" || operator == b"Do") {
            self.drawings.insert(id);
            return Ok(());
        }
        let own = |key: &[u8]| form.dict.get_deref(key, self.document).ok();
        let placed = own(b"Matrix").and_then(|placed| matrix(placed.as_array().ok()?)).unwrap_or(IDENTITY);
        let resources = own(b"Resources").or(resources);
        self.open_forms.push(id);
        self.run(&content, resources, State { transform: times(placed, state.transform), ..state.clone() })?;
        self.open_forms.pop();
        Ok(())
    }

    fn charge(&mut self, cost: usize) -> Result<(), Error> {
        self.left = self.left.checked_sub(cost).ok_or_else(endless)?;
        Ok(())
    }
}

fn actual_text(operands: &[Object]) -> Option<String> {
    lopdf::decode_text_string(operands.get(1)?.as_dict().ok()?.get(b"ActualText").ok()?).ok()
}

fn matrix(numbers: &[Object]) -> Option<Matrix> {
    Some(<&[Object; 6]>::try_from(numbers).ok()?.each_ref().map(|number| number.as_float().unwrap_or(0.0)))
}

fn times([a, b, c, d, e, f]: Matrix, [g, h, i, j, k, l]: Matrix) -> Matrix {
    [a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + l]
}

fn moved(matrix: Matrix, x: f32, y: f32) -> Matrix {
    times([1.0, 0.0, 0.0, 1.0, x, y], matrix)
}
