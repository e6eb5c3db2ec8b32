//! Seeded property tests of the parsers and matchers.
