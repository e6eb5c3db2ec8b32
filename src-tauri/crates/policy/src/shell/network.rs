//! The commands that are of no use without the network.

use super::syntax::Step;
use super::wrappers::{after_options, without_version};

const ALWAYS: &str = "curl wget aria2c http https ssh scp sftp ftp telnet nc ncat netcat socat ping dig host nslookup \
    whois traceroute gh npx pnpx bunx uvx yt-dlp";
const NODE_VERBS: &str =
    "install i add ci update up upgrade view info show search outdated audit publish exec x dlx create";
/// The options that may stand before a verb and take a value.
const VALUED: &[&str] = &["-C", "-c", "--prefix", "--cwd", "--registry", "--cache-dir", "--proxy", "--python"];

pub(super) fn is_needed_by(step: &Step) -> bool {
    match step {
        Step::Run { program, arguments, .. } => goes_online(program, arguments),
        Step::Redirect { path, .. } => path.starts_with("/dev/tcp/") || path.starts_with("/dev/udp/"),
        Step::ForkBomb => false,
    }
}

fn goes_online(program: &str, arguments: &[String]) -> bool {
    let among = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let has = |options: &str| arguments.iter().any(|argument| among(options, argument));
    if has("--help --offline --no-index") || (arguments.len() == 1 && has("--version -V -v -h")) {
        return false;
    }
    let operands = after_options(arguments, VALUED);
    let verb = operands.first().map_or("", String::as_str);
    let verbs = match without_version(program) {
        "pip" if verb == "list" => return has("--outdated -o"),
        "pip" => "install download wheel index",
        "uv" if verb == "pip" => return goes_online("pip", &operands[1..]),
        "uv" | "pipx" | "poetry" | "pipenv" => "install add sync lock update upgrade tool run",
        "conda" | "mamba" | "micromamba" => "install create update search",
        "yarn" if verb.is_empty() => return true,
        "npm" | "pnpm" | "yarn" | "bun" => NODE_VERBS,
        "git" if verb == "submodule" || verb == "remote" => return has("update"),
        "git" => "clone fetch pull push ls-remote",
        "cargo" | "gem" | "bundle" | "composer" | "go" => "install add get fetch update require search",
        "rsync" => return operands.iter().any(|place| place.split('/').next().is_some_and(|host| host.contains(':'))),
        _ => return among(ALWAYS, program),
    };
    among(verbs, verb)
}
