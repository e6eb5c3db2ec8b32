//! The real window. Each test is a whole session, because a window is slow to start.

mod access;
mod browsing;
mod conversation;
mod files;
mod samples;
mod setup;
mod threads;
mod trust;

const CHAT: &str = "[role=log]";
const LIVE_VIEW: &str = "[aria-label='Live browser']";
const THREADS: &str = "nav[aria-label=Threads]";
const ALERT: &str = "[role=alert]";
