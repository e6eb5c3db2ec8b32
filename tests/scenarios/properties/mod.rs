//! What holds for every input of the parsers and matchers, tried on inputs that are generated from a fixed seed.
//!
//! `PROPTEST_RNG_SEED` and `PROPTEST_CASES` try other inputs, and more of them.

mod origins;
mod paths;
mod shell;
mod streams;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn one_of(words: &'static [&'static str]) -> impl Strategy<Value = &'static str> + Clone {
    prop::sample::select(words)
}

/// Up to `most` of these pieces, run together.
fn jumble(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> + Clone {
    prop::collection::vec(one_of(pieces), 0..=most).prop_map(|pieces| pieces.concat())
}
