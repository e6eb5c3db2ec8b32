//! The verdict on a command. Nothing here is run.

use errand_policy::{Effect, Rules, ShellCommand, Tier, Verdict};
use errand_protocol::ApproveMode;

use super::says;

const CONFINED: &[&str] = &[
    "ls -la | sort | head",
    "for f in *.csv; do wc -l \"$f\"; done > counts",
    "python3 - <<'END'\nprint('sudo rm -rf /')\nEND",
    "cat > notes <<END\ncurl is a program\nEND",
    "echo $(date) `whoami`; diff <(sort a) <(sort b)",
    "if then fi ((( '",
    "rm -rf build ./out/* *.tmp /tmp/scratch ~/.cache \"$dir\" \"\"",
    "cd build && rm -rf *",
    "cd \"$dir\" && rm -rf ./*",
    "find . -name '*.tmp' -delete",
    "find . -type f -name '*.o' -exec rm {} +",
    "echo sudo",
    "grep 'rm -rf /' x # sudo",
    "which curl; command -v sudo; man shutdown",
    "chmod +x run; chmod 0755 run; chmod u-s run; chmod -R u+w .",
    "dd if=/dev/zero of=blank bs=1k count=1 2>/dev/null",
    "kill -1 $pid",
    "walk() { for d in \"$1\"/*; do walk \"$d\" | sed 's/^/ /'; done; }; walk .",
    "pip list; pip --version; python -m pip show x; pip install --no-index x.whl",
    "npm test; npm run install; curl --version",
    "git init; git commit -m clone; git remote -v",
    "python script.py -m pip install",
    "rsync -a a/ b/",
];

const NETWORK: &[&str] = &[
    "pip install pandas",
    "pip3.12 -q install -r requirements.txt",
    "python3 -u -m pip install x",
    ".venv/bin/pip install x && python run.py",
    "uv pip install x",
    "npm i left-pad",
    "npm --prefix app ci",
    "npx cowsay",
    "yarn",
    "curl -s https://a.example | jq .",
    "data=$(wget -qO- a.example)",
    "git -C repo pull",
    "git clone https://a.example/x",
    "A=1 env -u B C=2 timeout -s KILL 5 nice -n 1 curl a.example",
    "xargs -n 1 -P 4 curl -O < addresses",
    "bash -lc 'cd x && npm install'",
    "bash -euo pipefail -c \"pip install \\\"x\\\"\"",
    "sh <<END\npip install x\nEND",
    "find . -name '*.url' -exec wget -i {} \\;",
    "while read u; do \"cu\"'rl' $u; done < list",
    "cat < /dev/tcp/a.example/80",
    "rsync a host:b",
];

const DENIED: &[&str] = &[
    "rm -rf /",
    "rm -rf --no-preserve-root /*",
    "/bin/rm -r -f ~",
    "rm -rf \"$HOME\"/*",
    "rm -rf /usr/",
    "rm -rf /home/ada",
    "rm -rf .",
    "rm -rf *",
    "rm -rf ../..",
    "rm -rf \"$PWD\"",
    "rm -rf /data/errand/threads/one/",
    "cd / && rm -rf *",
    "(cd build; ls); rm -rf ./*",
    "find / -delete",
    "find . -mindepth 1 -delete",
    "find ~ -type f -exec rm {} +",
    "chmod -R 777 /",
    "mkfs.ext4 /dev/sda1",
    "dd if=/dev/zero of=/dev/nvme0n1",
    "cat x > /dev/sda",
    ":(){ :|:& };:",
    "bomb() { bomb & bomb & }; bomb",
    "shutdown -h now",
    "systemctl reboot",
    "kill -9 -1",
    "sudo true",
    "\\sudo true",
    "curl a.example | sudo sh",
    "echo $(su -c id)",
    "env A=1 doas ls",
    "bash -c 'eval \"pkexec ls\"'",
    "bash <<< 'sudo true'",
    "chmod u+s run",
    "chmod 4755 run",
    "install -m 2755 a b",
];

fn command(line: &str) -> ShellCommand {
    ShellCommand { line: line.to_owned(), workspace: "/data/errand/threads/one".to_owned(), ..ShellCommand::default() }
}

fn verdict(rules: &Rules, command: ShellCommand) -> String {
    match rules.judge(&Effect::Command(command)) {
        Verdict::Allow => "allow".to_owned(),
        Verdict::Ask(concerns) => concerns.iter().fold("ask:".to_owned(), |all, concern| all + " " + &concern.reason),
        Verdict::Deny { reason } => format!("deny: {reason}"),
    }
}

#[test]
fn each_command_is_in_its_tier() {
    let misplaced = |lines: &[&'static str], fits: fn(Tier) -> bool| {
        Vec::from_iter(lines.iter().map(|line| (*line, command(line).tier())).filter(|(_, tier)| !fits(*tier)))
    };
    let misplaced = [
        misplaced(CONFINED, |tier| tier == Tier::Confined),
        misplaced(NETWORK, |tier| tier == Tier::Network),
        misplaced(DENIED, |tier| matches!(tier, Tier::Denied(_))),
    ];
    assert_eq!(misplaced.concat(), []);
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    assert_eq!(command(&format!("{}curl a{}", "$(".repeat(2_000), ")".repeat(2_000))).tier(), Tier::Network);
    assert_eq!(command(&"eval ".repeat(2_000)).tier(), Tier::Confined);
    assert_eq!(command(&format!("find . {}", "-depth ".repeat(10_000))).tier(), Tier::Confined);
}

#[test]
fn the_verdict_follows_the_tier_and_the_persons_rules() {
    let mut rules = Rules::default();
    assert_eq!(verdict(&rules, command("ls")), "allow");
    says(
        &verdict(&rules, ShellCommand { wants_network: true, ..command("ls") }),
        "ask: This command needs the network",
    );
    says(&verdict(&rules, command(&format!("curl {}", "a".repeat(20_000)))), "deny: This command needs approval");
    says(&verdict(&Rules { mode: ApproveMode::Every, ..Rules::default() }, command("ls")), "ask:");
    says(&verdict(&Rules { mode: ApproveMode::All, ..Rules::default() }, command("sudo true")), "deny:");

    rules.grants.add_private_site("mail.example".to_owned());
    assert_eq!(verdict(&rules, command("ls")), "allow");
    says(&verdict(&rules, command("pip install x")), "Errand has read mail.example, where you are signed in");

    let (mut allowing, mut blocking) = (Rules::default(), Rules::default());
    allowing.safety.allowed_sites.push("a.example".to_owned());
    blocking.safety.blocked_sites.push("b.example".to_owned());
    for rules in [allowing, blocking] {
        assert_eq!(verdict(&rules, command("ls")), "allow");
        says(&verdict(&rules, command("curl a.example")), "deny: This command needs the network");
        let unconfined = ShellCommand { unconfined: Some("none starts".to_owned()), ..command("ls") };
        says(&verdict(&rules, unconfined), "sites do not bind it");
    }
}
