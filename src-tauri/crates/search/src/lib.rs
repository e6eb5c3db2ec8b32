//! Searches the web through DuckDuckGo, SearXNG or Brave.
