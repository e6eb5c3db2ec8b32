//! The practice shop.
