//! The JSON that people copy from READMEs.

use errand_mcp::{Launch, read_pasted};
use serde_json::json;

use super::has;

fn launch(text: &str) -> Result<Launch, String> {
    let mut entries = read_pasted(text).map_err(|error| error.to_string())?;
    assert!(entries.len() == 1 && entries[0].name == "notes", "{text}");
    entries.remove(0).launch.map_err(|error| error.to_string())
}

#[test]
fn every_usual_wrapping_gives_the_same_server() {
    let server = r#"{"command": "npx", "args": ["-y", "notes"], "env": {"PORT": 80}, "cwd": "~/notes"}"#;
    let expected =
        json!({"type": "stdio", "command": "npx", "args": ["-y", "notes"], "env": {"PORT": "80"}, "cwd": "~/notes"});
    for text in [
        r#"{"mcpServers": {"notes": SERVER}}"#,
        r#"{"inputs": [], "servers": {"notes": SERVER}}"#,
        r#"{"editor.fontSize": 12, "mcp": {"servers": {"notes": SERVER}}}"#,
        r#"{"notes": SERVER}"#,
        r#""notes": SERVER,"#,
        r#""mcpServers": {"notes": SERVER}"#,
        "Add this:\r\n```json\r\n{\"mcpServers\":\u{a0}{\"notes\": SERVER}}\r\n```\r\nThen restart.",
        "{\"notes\": SERVER}\n```",
        "\u{feff}// settings.json\n{\"mcpServers\": {\n/* yours */ \"notes\": SERVER, // more here\n},}",
        r#"{"notes": {"type": "stdio", "command": "npx -y notes", "env": {"PORT": "80"}, "cwd": "~/notes"}}"#,
        r#"{"mcp": {"notes": {"type": "local", "command": ["npx", "-y", "notes"], "environment": {"PORT": 80}, "cwd": "~/notes"}}}"#,
    ] {
        assert_eq!(json!(launch(&text.replace("SERVER", server)).unwrap().transport), expected, "{text}");
    }
    for start in [r#""url""#, r#""serverUrl""#, r#""type": "http", "url""#, r#""transport": "streamable-http", "url""#]
    {
        let text = format!(
            r#""notes": {{{start}: "https://notes.example/mcp", "headers": {{"X-Team": "a"}}, "timeout": 30000}}"#
        );
        let transport = json!({"type": "http", "url": "https://notes.example/mcp", "headers": {"X-Team": "a"}});
        assert_eq!(json!(launch(&text).unwrap()), json!({"transport": transport, "timeout_seconds": 30}));
    }
}

#[test]
fn what_cannot_be_used_is_refused_with_its_cause() {
    for (text, cause) in [
        ("```json\n{\"notes\": {\n\"command\" \"npx\"}}\n```", "mistake on line 3"),
        ("{\n“notes”: {}}", "line 2. It has curly quotes"),
        ("npx -y notes", "not JSON"),
        (r#"{"mcpServers": {}}"#, "names no server"),
        (r#"{"command": "npx"}"#, "has no name"),
        (r#"{"notes": {"args": []}}"#, r#"neither a "command" nor a "url""#),
        (r#"{"notes": {"type": "sse", "url": "https://notes.example/sse"}}"#, "old SSE transport"),
        (r#"{"notes": {"type": "ws", "url": "wss://notes.example"}}"#, "Use stdio or http"),
        (r#"{"notes": {"url": "file:///notes"}}"#, "does not start with http"),
        (r#"{"notes": {"url": "https://notes.example", "headers": {"A": "b\r\nC: d"}}}"#, "The header A"),
        (r#"{"notes": {"command": "npx", "args": "notes"}}"#, "not a list of strings"),
        (r#"{"notes": {"command": "npx", "env": {"KEY": "${input:key}"}}}"#, "KEY still holds a placeholder"),
        (r#"{"notes": {"command": "npx", "env": {"KEY": "<YOUR_KEY>"}}}"#, "KEY still holds a placeholder"),
        (&"{\"a\":".repeat(10_000), "mistake on line 1"),
        (&" ".repeat(100_001), "limit of 100 KB"),
    ] {
        has(&launch(text).err().unwrap(), cause);
    }
}

#[test]
fn keys_are_told_from_settings_wherever_they_stand() {
    let secrets = |server| launch(&json!({"notes": server}).to_string()).unwrap().secrets();
    let args =
        ["-y", "@team/notes-server@2.1.0", "--port", "8080", "--api-key=tulip", "postgres://me:harbour@db/notes"];
    assert_eq!(secrets(json!({"command": "npx", "args": args})), ["tulip", "harbour"]);
    let env =
        json!({"AUTH": "Bearer tulip-harbour", "DEBUG": "true", "ID": "ab12cd34ef56ab78cd", "REGION": "eu-west-1"});
    let args = ["--header", "Authorization:${AUTH}"];
    assert_eq!(
        secrets(json!({"command": "npx", "args": args, "env": env})),
        ["Bearer tulip-harbour", "tulip-harbour", "ab12cd34ef56ab78cd"]
    );
    let env =
        json!({"AUTH_METHOD": "password", "MAX_TOKENS": 4096, "HEADERS": r#"{"A": "Bearer ab12cd34ef56ab78cd"}"#});
    assert_eq!(secrets(json!({"command": "npx", "env": env})), ["ab12cd34ef56ab78cd"]);
    let url = "https://notes.example/s/ab12cd34ef56ab78cd/mcp?profile=work&apiKey=tulip";
    assert_eq!(secrets(json!({"url": url})), ["ab12cd34ef56ab78cd", "tulip"]);
}
