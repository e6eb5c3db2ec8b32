//! The browser, through `errand mcp` and real Chromium.

mod cases;
mod tools;
