//! Chromium's network errors in plain words.

pub(crate) fn explain(error: &str) -> String {
    let code = error.trim_start_matches("net::");
    let words = match code {
        "" => return "it did not load".to_owned(),
        "ERR_NAME_NOT_RESOLVED" => "no site has that name",
        "ERR_CONNECTION_REFUSED" => "the server refused the connection",
        "ERR_INTERNET_DISCONNECTED" => "this computer is offline",
        "ERR_CONNECTION_TIMED_OUT" | "ERR_TIMED_OUT" => "the server did not answer",
        "ERR_CONNECTION_RESET" | "ERR_CONNECTION_CLOSED" | "ERR_EMPTY_RESPONSE" => "the server dropped the connection",
        "ERR_PROXY_CONNECTION_FAILED" | "ERR_SOCKS_CONNECTION_FAILED" => "the proxy cannot be reached",
        "ERR_TUNNEL_CONNECTION_FAILED" | "ERR_PROXY_AUTH_REQUESTED" => "the proxy refused the address or the password",
        "ERR_TOO_MANY_REDIRECTS" => "it redirects without end",
        _ if code.contains("CERT") || code.contains("SSL") => "the connection is not secure",
        _ => "it did not load",
    };
    format!("{words} ({code})")
}
