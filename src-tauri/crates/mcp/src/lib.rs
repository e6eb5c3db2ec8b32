//! A client for the person's MCP servers.
