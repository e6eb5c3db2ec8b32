//! Which files a command sees, in terms that every back end can enforce.

use std::io;
use std::path::{Path, PathBuf};

use crate::Job;

#[cfg(target_os = "linux")]
const PROGRAMS: &str = "/usr /bin /sbin /lib /lib32 /lib64 /opt /nix/store";
#[cfg(not(target_os = "linux"))]
const PROGRAMS: &str = "/usr /bin /sbin /opt /nix/store /System/Library /System/Cryptexes \
    /System/Volumes/Preboot/Cryptexes /Library/Apple /Library/Developer /Library/Frameworks /Library/Fonts \
    /Applications/Xcode.app /var/db/dyld /var/db/timezone /var/select";

/// Not the whole of `/etc`: its secrets belong to root, and a command that root starts is their owner.
const CONFIGURATION: &str = "alternatives ld.so.cache ld.so.conf ld.so.conf.d passwd group nsswitch.conf hosts \
    host.conf resolv.conf gai.conf services protocols localtime timezone os-release debian_version mime.types magic \
    locale.alias fonts papersize ssl/certs ssl/cert.pem ssl/openssl.cnf ca-certificates crypto-policies pki/ca-trust \
    pki/tls/certs pki/tls/cert.pem pki/tls/openssl.cnf perl python3 matplotlibrc ImageMagick-6 ImageMagick-7";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    Read,
    Hidden,
    Write,
}

/// Each rule holds for all below its path, unless a later one says otherwise. What no rule covers is hidden.
pub(crate) struct View {
    pub(crate) rules: Vec<Rule>,
}

pub(crate) struct Rule {
    /// With no link in it.
    pub(crate) real: PathBuf,
    /// How programs spell it.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub(crate) path: PathBuf,
    pub(crate) access: Access,
}

impl View {
    pub(crate) fn of(job: &Job, runtimes: &[PathBuf]) -> io::Result<Self> {
        let system = programs().chain(CONFIGURATION.split(' ').map(|name| Path::new("/etc").join(name)));
        let readable = system.chain(runtimes.iter().chain(&job.readable).cloned());
        let hidden = job.hidden.iter().cloned().chain(std::env::home_dir());
        let wanted = readable.map(|path| (path, Access::Read)).chain(hidden.map(|path| (path, Access::Hidden)));
        let mut rules: Vec<_> = wanted.filter_map(|(path, access)| Rule::new(path, access).ok()).collect();
        rules.push(Rule::new(job.workspace.clone(), Access::Write)?);
        rules.sort_by_key(|rule| (rule.real.components().count(), rule.access));
        Ok(Self { rules })
    }
}

impl Rule {
    fn new(path: PathBuf, access: Access) -> io::Result<Self> {
        Ok(Self { real: path.canonicalize()?, path, access })
    }
}

/// The folders that hold the system's programs.
pub(crate) fn programs() -> impl Iterator<Item = PathBuf> {
    PROGRAMS.split(' ').map(PathBuf::from)
}
