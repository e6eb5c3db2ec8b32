//! Confinement on macOS, by a Seatbelt profile. No test runs it.

use std::ffi::OsString;
use std::process::Command;

use crate::Job;
use crate::environment::BASH;
use crate::view::{Access, View};

/// The keychain, the pasteboard and other programs are reached through Mach services, so few are let through.
const BASE: &str = r#"(version 1)
(deny default)
(allow process-fork process-exec)
(allow signal (target same-sandbox))
(allow process-info* (target same-sandbox))
(allow sysctl-read
    (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
    (sysctl-name "kern.argmax" "kern.hostname" "kern.maxfilesperproc" "kern.usrstack64" "kern.version" "vm.loadavg"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow ipc-posix-sem)
(allow file-read-metadata)
(allow file-read* (literal "/" "/dev/random" "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null" "/dev/zero") (subpath "/dev/fd"))
"#;

/// Names are resolved through the one Unix socket here.
const NETWORK: &str = r#"(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow system-socket (socket-domain AF_SYSTEM))
(allow sysctl-read (sysctl-name-prefix "net."))
(allow mach-lookup (global-name
    "com.apple.SystemConfiguration.DNSConfiguration" "com.apple.SystemConfiguration.configd" "com.apple.trustd.agent"))
"#;

pub(crate) fn bash(view: &View, job: &Job) -> Command {
    let mut command = Command::new("/usr/bin/sandbox-exec");
    let mut profile = format!("{BASE}{}", if job.network { NETWORK } else { "" });
    // The last rule that fits decides. Paths are parameters, so that none can be read as part of the profile.
    for (index, rule) in view.rules.iter().enumerate() {
        let verdict = match rule.access {
            Access::Read => "allow file-read* file-map-executable",
            Access::Hidden => "deny file-read-data file-read-xattr file-map-executable",
            Access::Write => "allow file-read* file-map-executable file-write*",
        };
        // A rule for one operation outweighs one for a family of them, wherever it stands.
        let named = if rule.access == Access::Hidden { "" } else { " file-read-data file-read-xattr" };
        profile += &format!("({verdict}{named} (subpath (param \"PATH{index}\")))\n");
        let mut parameter = OsString::from(format!("PATH{index}="));
        parameter.push(&rule.real);
        command.arg("-D").arg(parameter);
    }
    command.args(["-p", &profile, BASH]);
    command
}
