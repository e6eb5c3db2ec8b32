//! Where a path in a command leads, going by its spelling alone.

/// The parts of an absolute path. One in the home starts with `~`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Place(Vec<String>);

impl Place {
    pub(super) fn of(path: &str) -> Option<Self> {
        Self::resolve(None, path)
    }

    /// `None` if it depends on a variable, or on a current folder that is not known.
    pub(super) fn resolve(current: Option<&Self>, path: &str) -> Option<Self> {
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        let (mut parts, rest) = match first {
            _ if path.is_empty() => return None,
            "" => (Vec::new(), rest),
            "~" | "$HOME" | "${HOME}" => (vec!["~".to_owned()], rest),
            "$PWD" | "${PWD}" | "$(pwd)" | "`pwd`" => (current?.0.clone(), rest),
            _ => (current?.0.clone(), path),
        };
        for part in rest.split('/') {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop()),
                _ if part.contains(['$', '`']) => return None,
                _ => parts.push(part.to_owned()),
            }
        }
        Some(Self(parts))
    }

    /// The folder itself, for a pattern that matches all that is in it.
    pub(super) fn without_wildcard(mut self) -> Self {
        while self.0.pop_if(|last| matches!(last.as_str(), "*" | "**")).is_some() {}
        self
    }

    pub(super) fn holds(&self, other: &Self) -> bool {
        other.0.starts_with(&self.0)
    }

    /// The root, a folder straight below it other than `/tmp`, or somebody's home.
    pub(super) fn is_vital(&self) -> bool {
        match &self.0[..] {
            [] => true,
            [top] => top != "tmp",
            [top, _] => top == "home" || top == "Users",
            _ => false,
        }
    }

    pub(super) fn is_disk(&self) -> bool {
        const DISKS: &[&str] =
            &["sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "mapper", "dm-", "md", "loop"];
        matches!(&self.0[..], [top, name, ..] if top == "dev" && DISKS.iter().any(|disk| name.starts_with(disk)))
    }
}
