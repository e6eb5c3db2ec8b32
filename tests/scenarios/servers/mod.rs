//! The person's MCP servers.
