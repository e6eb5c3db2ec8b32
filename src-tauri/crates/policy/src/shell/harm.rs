//! The commands that are plainly destructive, or that seek privilege.

use super::place::Place;
use super::syntax::Step;

const PRIVILEGE: &str = "seek more privilege";
const DISK: &str = "format or overwrite a disk";
const SHUTDOWN: &str = "shut the computer down or end its programs";
const SYSTEM: &str = "wipe the system or a home folder";
const WORKSPACE: &str = "wipe the whole workspace (name the files to delete)";

/// What the step would do, if it is never to be done.
pub(super) fn of(step: &Step, workspace: &str) -> Option<&'static str> {
    let (program, arguments, folder) = match step {
        Step::Run { program, arguments, folder } => (program.as_str(), &arguments[..], folder.as_ref()),
        Step::Redirect { path, writes } => return (*writes && is_disk(path)).then_some(DISK),
        Step::ForkBomb => return Some("start processes without end"),
    };
    let has = |words: &[&str]| arguments.iter().any(|argument| words.contains(&argument.as_str()));
    let operands = || arguments.iter().filter(|argument| !argument.starts_with('-'));
    let wipes = |path: &String| wiping(Place::resolve(folder, path)?, workspace);
    match program {
        "sudo" | "sudoedit" | "su" | "doas" | "pkexec" | "run0" | "runuser" | "setcap" => Some(PRIVILEGE),
        "chmod" if operands().next().is_some_and(|mode| sets_id(mode)) => Some(PRIVILEGE),
        "install" if arguments.windows(2).any(|pair| pair[0] == "-m" && sets_id(&pair[1])) => Some(PRIVILEGE),
        "mke2fs" | "mkswap" | "wipefs" | "blkdiscard" | "fdisk" | "sfdisk" | "parted" => Some(DISK),
        _ if program.split('.').next() == Some("mkfs") || program.starts_with("newfs_") => Some(DISK),
        "diskutil" if operands().any(|verb| verb.starts_with("erase")) => Some(DISK),
        "dd" if operands().filter_map(|operand| operand.strip_prefix("of=")).any(is_disk) => Some(DISK),
        "shred" | "tee" if operands().any(|path| is_disk(path)) => Some(DISK),
        "shutdown" | "reboot" | "halt" | "poweroff" | "killall5" => Some(SHUTDOWN),
        "systemctl" if has(&["poweroff", "reboot", "halt", "kexec"]) => Some(SHUTDOWN),
        "init" | "telinit" if has(&["0", "6"]) => Some(SHUTDOWN),
        "kill" if arguments.iter().skip(1).any(|target| target == "-1") => Some(SHUTDOWN),
        "rm" => operands().find_map(wipes),
        "chmod" | "chown" if has(&["-R", "--recursive"]) => operands()
            .filter_map(wipes)
            .find(|harm| *harm == SYSTEM)
            .map(|_| "change the rights to all of the system or a home folder"),
        "find" => {
            let (starts, tests) =
                arguments.split_at(arguments.iter().take_while(|word| !word.starts_with('-')).count());
            let here = [".".to_owned()];
            let starts = if starts.is_empty() { &here[..] } else { starts };
            starts.iter().filter(|_| deletes_all(tests)).find_map(wipes)
        }
        _ => None,
    }
}

fn wiping(place: Place, workspace: &str) -> Option<&'static str> {
    let place = place.without_wildcard();
    let holds_workspace = Place::of(workspace).is_some_and(|workspace| place.holds(&workspace));
    place.is_vital().then_some(SYSTEM).or(holds_workspace.then_some(WORKSPACE))
}

/// Whether `find` comes to deleting before any test that would pick among files.
fn deletes_all(tests: &[String]) -> bool {
    match tests.iter().map(String::as_str).take(2).collect::<Vec<_>>()[..] {
        ["-delete", ..] | ["-exec", "rm"] => true,
        _ => {
            let is_broad = |word: &&String| {
                ["-mindepth", "-maxdepth", "-depth", "-xdev", "-type", "f", "1"].contains(&word.as_str())
            };
            let broad = tests.iter().take_while(is_broad).count();
            broad > 0 && deletes_all(&tests[broad..])
        }
    }
}

fn is_disk(path: &str) -> bool {
    Place::of(path).is_some_and(|place| place.is_disk())
}

/// Whether a mode has the setuid or the setgid bit.
fn sets_id(mode: &str) -> bool {
    match u32::from_str_radix(mode, 8) {
        Ok(bits) => bits & 0o6000 != 0,
        Err(_) => mode
            .split(',')
            .filter_map(|clause| clause.split_once(['+', '=']))
            .any(|(_, given)| given.split('-').next().is_some_and(|given| given.contains('s'))),
    }
}
