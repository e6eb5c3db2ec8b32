//! The tools of the person's MCP servers.
