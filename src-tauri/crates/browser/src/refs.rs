//! Numbers the elements of every frame and tab from one counter, so that no ref is ever given out twice.

use std::collections::HashMap;

#[derive(Default)]
pub(crate) struct Refs {
    last: u64,
    numbers: HashMap<(u64, u64), u64>,
    places: HashMap<u64, Place>,
}

/// Where an element is: a document, and the number that the scripts there know it by.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) frame: String,
    pub(crate) document: u64,
    pub(crate) local: u64,
}

pub(crate) enum Known {
    At(Place),
    /// Its document has gone.
    Once,
    Never,
}

impl Refs {
    pub(crate) fn number(&mut self, place: Place) -> u64 {
        *self.numbers.entry((place.document, place.local)).or_insert_with(|| {
            self.last += 1;
            self.places.insert(self.last, place);
            self.last
        })
    }

    pub(crate) fn retire(&mut self, last: u64) {
        self.last = self.last.max(last);
    }

    pub(crate) fn look_up(&self, number: u64) -> Known {
        match self.places.get(&number) {
            Some(place) => Known::At(place.clone()),
            None if (1..=self.last).contains(&number) => Known::Once,
            None => Known::Never,
        }
    }

    pub(crate) fn keep_documents(&mut self, is_open: impl Fn(u64) -> bool) {
        self.numbers.retain(|(document, _), _| is_open(*document));
        self.places.retain(|_, place| is_open(place.document));
    }
}

/// The number in `e12`, `@e12`, `[e12]` or `ref=e12`. Anything else is a CSS selector.
pub(crate) fn parse(target: &str) -> Option<u64> {
    let bare = target.trim().trim_start_matches(['[', '@']).trim_end_matches(']');
    bare.trim_start_matches("ref=").strip_prefix('e')?.parse().ok()
}
