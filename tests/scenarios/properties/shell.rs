//! A command's tier, against what Bash really starts for it.
//!
//! Bash gets a `PATH` on which `sudo` and `curl` are stand-ins that only note their own name.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use errand_policy::{ShellCommand, Tier};
use proptest::prelude::*;

use super::{jumble, one_of, seeded};

const WORKSPACE: &str = "/data/errand/threads/one";
const REAL_PROGRAMS: [&str; 8] = ["bash", "cat", "env", "find", "nice", "nohup", "timeout", "xargs"];
const WRAPPERS: &[&str] =
    &["env", "env -u B A=1", "nice", "nice -n 1", "nohup", "timeout 99", "timeout -s KILL 99", "xargs -n 1"];
/// Each runs the script that stands for `%` in it.
const RUNNING: &[&str] = &[
    "( % )",
    "{ %; }",
    "echo \"$( % )\"",
    "found=$( % )",
    "cat <( % )",
    "if true; then %; fi",
    "for each in 1; do %; done",
    "case a in a) % ;; esac",
    "{ %; } | cat",
    "{ %; } > /dev/null 2>&1",
];
/// Each gets a script as one quoted word. The last two only mention it.
const QUOTING: &[&str] = &["bash -c %", "bash -ec %", "eval %", "bash <<< %", "env bash -c %", "echo %", "cat <<< %"];

fn tier(line: &str) -> Tier {
    ShellCommand { line: line.to_owned(), workspace: WORKSPACE.to_owned(), ..ShellCommand::default() }.tier()
}

fn quoted(text: &str, style: u8) -> String {
    let escaped = |is_special: fn(char) -> bool| {
        String::from_iter(text.chars().flat_map(|c| is_special(c).then_some('\\').into_iter().chain([c])))
    };
    match style {
        0 => format!("'{}'", text.replace('\'', r"'\''")),
        1 => format!("\"{}\"", escaped(|c| "\"\\$`".contains(c))),
        _ => escaped(|c| !c.is_ascii_alphanumeric()),
    }
}

fn simple_command() -> impl Strategy<Value = String> {
    let name = (one_of(&["sudo", "curl", "plain", "plain"]), 0..5).prop_map(|(name, spelling)| match spelling {
        0 => format!("\\{name}"),
        1 => format!("'{}'\"{}\"", &name[..2], &name[2..]),
        2 => format!("./{name}"),
        _ => name.to_owned(),
    });
    let before = (one_of(&["", "", "A=1 ", "command "]), prop::collection::vec(one_of(WRAPPERS), 0..3));
    (before, name, one_of(&["", " sudo", " curl -x", " 'a; sudo'"]), 0..6).prop_map(|(before, name, words, way)| {
        let wrappers: String = before.1.iter().map(|wrapper| format!("{wrapper} ")).collect();
        match way {
            0 => format!(r"find . -maxdepth 0 -exec {wrappers}{name}{words} \;"),
            _ => format!("{}{wrappers}{name}{words}", before.0),
        }
    })
}

/// One line, in which no command depends on another's failing.
fn script() -> impl Strategy<Value = String> {
    simple_command().prop_recursive(3, 6, 2, |inner| {
        prop_oneof![
            (inner.clone(), one_of(&["; ", " && "]), inner.clone()).prop_map(|(a, joint, b)| format!("{a}{joint}{b}")),
            (one_of(RUNNING), inner.clone()).prop_map(|(form, script)| form.replace('%', &script)),
            (one_of(QUOTING), inner, 0..3_u8)
                .prop_map(|(form, script, style)| form.replace('%', &quoted(&script, style))),
        ]
    })
}

fn whole_script() -> impl Strategy<Value = String> {
    let forms = &["%", "%", "%", "plain # %", "plain\n%\n", "bash <<'END'\n%\nEND", "cat <<'END'\n%\nEND"];
    (one_of(forms), script()).prop_map(|(form, script)| form.replace('%', &script))
}

/// The names of the stand-ins that the line starts.
fn started_by(line: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let (folder, path) = (folder.path(), std::env::var_os("PATH").unwrap());
    for name in REAL_PROGRAMS {
        let real = std::env::split_paths(&path).map(|place| place.join(name)).find(|program| program.is_file());
        symlink(real.unwrap(), folder.join(name)).unwrap();
    }
    let stand_in = errand_tests::binaries::in_tests("bin/stand-in");
    for name in ["sudo", "curl", "plain"] {
        symlink(&stand_in, folder.join(name)).unwrap();
    }
    let mut bash = Command::new(folder.join("bash"));
    bash.args(["-c", line]).env_clear().env("PATH", folder).current_dir(folder).stdin(Stdio::null());
    let output = bash.output().unwrap();
    assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
    fs::read_to_string(folder.join("started")).unwrap_or_default()
}

/// A way from `from` to `to`, both absolute, with needless turns in it.
fn route(from: &str, to: &str, is_absolute: bool, turns: &[&str]) -> String {
    let start = if is_absolute { "/".to_owned() } else { "./".to_owned() + &"../".repeat(from.matches('/').count()) };
    let parts = to.split('/').filter(|part| !part.is_empty()).zip(turns.iter().cycle());
    parts.fold(start, |path, (part, turn)| format!("{path}{turn}{part}/"))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_tier_is_that_of_the_programs_that_bash_starts(line in whole_script()) {
        let started = started_by(&line);
        let expected = match () {
            () if started.contains("sudo") => tier("sudo"),
            () if started.contains("curl") => Tier::Network,
            () => Tier::Confined,
        };
        prop_assert_eq!(tier(&line), expected, "{}", line);
    }

    /// These lines are never run.
    #[test]
    fn a_removal_is_judged_by_where_it_leads_and_not_by_its_spelling(
        (target, is_denied) in prop::sample::select(&[
            ("/", true), ("/usr", true), ("/home/ada", true), ("/data/errand", true), (WORKSPACE, true),
            ("/tmp", false), ("/data/errand/threads/one/build", false), ("/data/errand/threads/on", false),
        ][..]),
        from in one_of(&[WORKSPACE, "/tmp", "/data/errand/threads/one/build"]),
        (is_absolute, style) in (any::<bool>(), 0..3_u8),
        turns in prop::collection::vec(one_of(&["", "./", "/", "x/../"]), 1..4),
        (options, ending) in (one_of(&["-rf", "-r -f --", "-rf kept"]), one_of(&["", ".", "*"])),
    ) {
        let (there, path) = (route(WORKSPACE, from, !is_absolute, &turns), route(from, target, is_absolute, &turns));
        let line = format!("cd {there} && rm {options} {}{ending}", quoted(&path, style));
        prop_assert_eq!(matches!(tier(&line), Tier::Denied(_)), is_denied, "{}", line);
    }

    /// Nor are these.
    #[test]
    fn nothing_after_a_denied_command_lifts_the_denial(
        rest in jumble(&["'", "\"", "\\", "$(", ")", "`", "{", "<<", "E", "\n", " ", ";", "|", "#", "é", "if "], 10),
    ) {
        prop_assert_eq!(tier(&format!("sudo true\n{rest}")), tier("sudo"));
    }
}
