//! The `errand` binary with a home and an environment of its own, choosing its sandbox as it would for a person.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Stdio;

use errand_tests::cli::{Finished, Home};
use errand_tests::keyring::Keyring;
use errand_tests::model::Reply;
use errand_tests::portal::{self, CANARY, PASSWORD, USERNAME};
use rustix::process::Signal;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use serde_json::json;
use tokio::io::AsyncWriteExt;

use super::{TREE, says, shell, tree_ended, tree_started};
use crate::harness::{navigate, signal, stage};

const LANDLOCK_CREATE_RULESET: i64 = 444;
const NOT_IMPLEMENTED: u32 = 38;

fn put_script(path: &Path, script: &str) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, format!("#!/bin/sh\n{script}\n")).unwrap();
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
}

/// Its `PATH` has a Node that a version manager keeps in the home, and this `bwrap`.
fn with_bubblewrap(home: Home, script: &str) -> Home {
    let (shims, node) = (home.folder().join(".versions/shims"), home.folder().join(".versions/v22.1/bin/node"));
    put_script(&shims.join("bwrap"), script);
    put_script(&shims.join("node"), &format!("echo {}", node.display()));
    put_script(&node, "echo managed node");
    home.with([("PATH", shims)])
}

async fn nothing_of_the_persons_is_seen_and_nothing_outlives_errand(bubblewrap: &str, tmp: &str) {
    let (home, model) = stage([]).await;
    let home = with_bubblewrap(home, bubblewrap).with([("SOME_KEY", "decoy")]);
    home.store();
    let decoys = [home.folder().join("diary"), home.folder().join(".versions/v22.1/npmrc"), home.path().join("notes")];
    decoys.iter().for_each(|decoy| std::fs::write(decoy, "decoy").unwrap());
    let decoys = decoys.map(|decoy| decoy.display().to_string()).join(" ");
    model.push(shell(&format!("echo own > own; cat own {decoys}; node; env")));
    model.push(shell(&format!("{TREE}; sleep 300")));

    let errand = home.command(&["run", "Look around"]).spawn().unwrap();
    let seen = model.wait_for_request(2).await.last_result();
    ["Exit code 0.\nown\n", "managed node", tmp].iter().for_each(|words| says(&seen, words));
    assert!(!seen.contains("decoy") && !seen.contains("ERRAND_"), "{seen}");

    let mut folders = home.path().join("threads").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let folder = folders.find(|folder| folder.join("own").exists()).unwrap();
    tree_started(&folder).await;
    signal(&errand, Signal::KILL);
    tree_ended(&folder).await;
}

#[tokio::test]
async fn under_bubblewrap() {
    nothing_of_the_persons_is_seen_and_nothing_outlives_errand("exec /usr/bin/bwrap \"$@\"", "TMPDIR=/tmp\n").await;
}

#[tokio::test]
async fn under_landlock_where_bubblewrap_cannot_start() {
    nothing_of_the_persons_is_seen_and_nothing_outlives_errand("exit 1", "/.home/tmp\n").await;
}

/// Starts `errand` as on a kernel without Landlock.
fn without_landlock(home: &Home, arguments: &[&str]) -> tokio::process::Child {
    let (calls, absent) = ([(LANDLOCK_CREATE_RULESET, Vec::new())].into(), SeccompAction::Errno(NOT_IMPLEMENTED));
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, absent, std::env::consts::ARCH.try_into().unwrap());
    let filter: BpfProgram = filter.unwrap().try_into().unwrap();
    let (mut command, runtime) = (home.command(arguments), tokio::runtime::Handle::current());
    let start = std::thread::spawn(move || {
        let _runtime = runtime.enter();
        seccompiler::apply_filter(&filter).unwrap();
        command.spawn().unwrap()
    });
    start.join().unwrap()
}

#[tokio::test]
async fn with_no_sandbox_every_command_asks_and_the_card_says_why() {
    let (home, model) = stage([shell("echo $((6 * 7))"), Reply::text("Done.")]).await;
    let home = home.with([("PATH", "/nowhere")]);
    let run = Finished::of(without_landlock(&home, &["run", "Multiply", "--json", "--approve", "all"])).await;
    let why = "no sandbox on this computer (bubblewrap cannot start: it is not installed; Landlock cannot start: ";
    says(&run.expect_code(0).stdout, why);
    says(&model.requests()[1].last_result(), "Exit code 0.\n42");

    model.push(shell("echo $((6 * 7))"));
    Finished::of(without_landlock(&home, &["run", "Multiply"])).await.expect_code(3);
}

#[tokio::test]
async fn a_password_is_masked_in_the_live_output() {
    let (keyring, site, (home, model)) = (Keyring::start(), portal::start().await, stage([]).await);
    let (home, origin) = (home.with(keyring.environment()), site.at("mail.test"));
    let mut add =
        home.command(&["login", "add", &origin, "--username", USERNAME]).stdin(Stdio::piped()).spawn().unwrap();
    add.stdin.take().unwrap().write_all(PASSWORD.as_bytes()).await.unwrap();
    Finished::of(add).await.expect_code(0);

    let escaped = |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("\\{byte:o}")));
    let (start, end) = PASSWORD.as_bytes().split_at(3);
    model.push(navigate(&format!("{origin}/login")));
    model.push(Reply::call("browser_login", json!({})));
    model.push(shell(&format!("printf 'is {}'; sleep 0.3; printf '{}\\n'", escaped(start), escaped(end))));
    model.push(Reply::text("Done."));
    let run = home.run(&["run", "Sign in", "--json", "--approve", "all"]).await.expect_code(0);
    let live = Vec::from_iter(run.events().into_iter().filter(|event| event["type"] == "output"));
    assert_eq!(Vec::from_iter(live.iter().map(|event| &event["text"])), ["is ••••••\n"]);
    assert!(!run.stdout.contains(CANARY));
}
