//! A thread's folder, as the one root for its files.
//!
//! Every path is opened relative to a handle on that folder, so neither `..` nor a link that a command has made can
//! lead out of it, whenever it was made.

use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use cap_std::ambient_authority;
use cap_std::fs::{Dir, Metadata, OpenOptions};
use globset::GlobBuilder;

use crate::Error;

/// In bytes, of a file that is read whole or attached.
pub const LARGEST_FILE: u64 = 200_000_000;
const LONGEST_NAME: usize = 200;
const DEEPEST_FOLDER: usize = 32;
/// Installed packages hold thousands of files, which would bury the person's own.
const UNLISTED: [&str; 3] = ["node_modules", "__pycache__", "site-packages"];
const MOST_LISTED: usize = 20_000;

#[derive(Clone)]
pub struct Workspace {
    folder: PathBuf,
    upload_roots: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    /// From the workspace's root, with `/` between its parts.
    pub path: String,
    pub size: u64,
    /// In milliseconds since the Unix epoch.
    pub modified_at: i64,
}

impl Workspace {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, upload_roots: Vec::new() }
    }

    /// Lets `real_path` also find files in these folders.
    pub fn with_upload_roots(self, upload_roots: Vec<PathBuf>) -> Self {
        Self { upload_roots, ..self }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn describe(&self, path: &str) -> Result<Listed, Error> {
        self.open(path).map(|(_, listed)| listed)
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        let (file, Listed { size, .. }) = self.open(path)?;
        check_size(path, size)?;
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(LARGEST_FILE).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// For a file of any size.
    pub fn open(&self, path: &str) -> Result<(std::fs::File, Listed), Error> {
        let relative = self.relative(path)?;
        let mut options = OpenOptions::new();
        // Opening a named pipe would otherwise wait for a writer.
        #[cfg(unix)]
        cap_std::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
        let file = self.root()?.open_with(&relative, options.read(true)).map_err(|error| explain(error, path))?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            let kind = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
            return Err(Error::Refused(format!("{path} is {kind}, not a file.")));
        }
        Ok((file.into_std(), listed(relative, &metadata)))
    }

    /// Creates or replaces a file, whole or not at all.
    pub fn write(&self, path: &str, bytes: &[u8]) -> Result<Listed, Error> {
        let relative = self.relative(path)?;
        // A path is trimmed, so the one in the result would not lead back to the file.
        if relative.trim() != relative {
            return Err(Error::Refused(format!("{relative:?} starts or ends with a space. Leave that out.")));
        }
        let (parent, name) = relative.rsplit_once('/').unwrap_or((".", &relative));
        let folder = self.folder_at(parent)?;
        if name == "." || folder.symlink_metadata(name).is_ok_and(|metadata| metadata.is_dir()) {
            return Err(Error::Refused(format!("{path:?} is a folder. Give the name of a file.")));
        }
        let draft = format!(".{}.part", uuid::Uuid::new_v4().simple());
        let written = folder.write(&draft, bytes).and_then(|()| folder.rename(&draft, &folder, name));
        written.inspect_err(|_| drop(folder.remove_file(&draft)))?;
        self.describe(&relative)
    }

    /// Puts `content` in `folder` under a name like `name`, replacing nothing. The name cannot choose the folder.
    pub fn add(&self, folder: &str, name: &str, content: &mut dyn Read) -> Result<Listed, Error> {
        let place = self.folder_at(folder)?;
        for name in names_like(name) {
            match place.open_with(&name, OpenOptions::new().write(true).create_new(true)) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
                created => io::copy(content, &mut created?).inspect_err(|_| drop(place.remove_file(&name)))?,
            };
            return self.describe(&format!("{folder}/{name}"));
        }
        Err(Error::Refused(format!("There are too many files called {name}.")))
    }

    /// The file at the root that `add` has already made of these bytes, if any.
    pub fn find_added(&self, name: &str, bytes: &[u8]) -> Option<String> {
        let mut taken = names_like(name).map_while(|name| self.describe(&name).ok());
        let same =
            |file: &Listed| file.size == bytes.len() as u64 && self.read(&file.path).is_ok_and(|there| there == bytes);
        taken.find(same).map(|file| file.path)
    }

    pub fn remove(&self, path: &str) -> Result<(), Error> {
        self.root()?.remove_file(self.relative(path)?).map_err(|error| explain(error, path))
    }

    /// The files at or below `path`, in order, without links, hidden folders and installed packages. A `pattern`
    /// with no `/` in it is matched against names, at any depth.
    pub fn list(&self, path: &str, pattern: Option<&str>) -> Result<Vec<Listed>, Error> {
        let start = self.relative(path)?;
        let mut files = Vec::new();
        match self.root().and_then(|root| root.open_dir(&start)) {
            Ok(folder) => walk(&folder, &start, DEEPEST_FOLDER, &mut files),
            // Some ways of copying a home leave out its empty folders.
            Err(error) if start == "." && error.kind() == ErrorKind::NotFound => {}
            Err(_) => files.push(self.describe(path)?),
        }
        if let Some(pattern) = pattern.map(|pattern| pattern.trim().trim_start_matches("./")) {
            let glob =
                GlobBuilder::new(&format!("**/{pattern}")).case_insensitive(true).literal_separator(true).build();
            let glob = glob.map_err(|error| Error::Refused(format!("That is not a pattern: {}.", error.kind())))?;
            let matcher = glob.compile_matcher();
            files.retain(|file| matcher.is_match(&file.path));
        }
        files.sort_by_cached_key(|file| file.path.to_lowercase());
        Ok(files)
    }

    /// Where an existing file is once links are followed, for a program that opens it by itself.
    pub fn real_path(&self, path: &str) -> Result<PathBuf, Error> {
        let roots = || [&self.folder].into_iter().chain(&self.upload_roots);
        let mut candidates = roots().filter_map(|root| root.join(path).canonicalize().ok());
        let file = candidates.find(|file| file.is_file()).ok_or_else(|| Error::Missing(path.to_owned()))?;
        if roots().any(|root| root.canonicalize().is_ok_and(|root| file.starts_with(root))) {
            return Ok(file);
        }
        Err(Error::Outside(path.to_owned()))
    }

    /// The path of an output called `name`, with `extension` in place of any other.
    pub fn output(&self, name: &str, extension: &str) -> Result<String, Error> {
        let name = name.trim().trim_start_matches("outputs/");
        if name != safe_name(name) {
            return Err(Error::Refused(format!(
                "{name:?} is not a plain file name. Give a name with no folder in it."
            )));
        }
        Ok(format!("outputs/{}", Path::new(name).with_extension(extension).display()))
    }

    fn root(&self) -> io::Result<Dir> {
        Dir::open_ambient_dir(&self.folder, ambient_authority())
    }

    /// The workspace's own folder is never created, so a late write cannot bring back a deleted thread's.
    fn folder_at(&self, path: &str) -> Result<Dir, Error> {
        let root = self.root()?;
        let created = root.create_dir_all(path);
        match root.open_dir(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Err(explain(created.err().unwrap_or(error), path)),
            opened => opened.map_err(|error| explain(error, path)),
        }
    }

    /// An absolute path is accepted where it names something inside, as the paths in results do.
    fn relative(&self, path: &str) -> Result<String, Error> {
        if path.contains(char::is_control) {
            let start = format!("{path:.80}");
            return Err(Error::Refused(format!("{start:?} has a control character in it, so it is not a path.")));
        }
        let given = Path::new(path.trim());
        let mut parts = Vec::new();
        for component in given.strip_prefix(&self.folder).unwrap_or(given).components() {
            match component {
                Component::Normal(part) => parts.push(part.to_string_lossy()),
                Component::CurDir => {}
                Component::ParentDir if parts.pop().is_some() => {}
                _ => return Err(Error::Outside(path.to_owned())),
            }
        }
        Ok(if parts.is_empty() { ".".to_owned() } else { parts.join("/") })
    }
}

pub fn check_size(name: &str, size: u64) -> Result<(), Error> {
    if size <= LARGEST_FILE {
        return Ok(());
    }
    let (size, limit) = (size_in_words(size), size_in_words(LARGEST_FILE));
    Err(Error::Refused(format!("{name} is {size}, and the limit is {limit}.")))
}

pub fn size_in_words(bytes: u64) -> String {
    match bytes {
        1 => "1 byte".to_owned(),
        ..1_000 => format!("{bytes} bytes"),
        1_000..999_500 => format!("{:.0} kB", bytes as f64 / 1e3),
        _ => format!("{} MB", (bytes as f64 / 1e5).round() / 10.0),
    }
}

fn walk(folder: &Dir, path: &str, depth: usize, files: &mut Vec<Listed>) {
    for entry in folder.entries().into_iter().flatten().flatten() {
        let (Ok(name), Ok(metadata)) = (entry.file_name().into_string(), entry.metadata()) else { continue };
        let inner = if path == "." { name.clone() } else { format!("{path}/{name}") };
        if files.len() == MOST_LISTED {
            return;
        } else if metadata.is_file() {
            files.push(listed(inner, &metadata));
        } else if metadata.is_dir() && depth > 0 && !name.starts_with('.') && !UNLISTED.contains(&name.as_str()) {
            entry.open_dir().iter().for_each(|folder| walk(folder, &inner, depth - 1, files));
        }
    }
}

fn listed(path: String, metadata: &Metadata) -> Listed {
    let since = metadata.modified().ok().and_then(|time| time.into_std().duration_since(SystemTime::UNIX_EPOCH).ok());
    Listed { path, size: metadata.len(), modified_at: since.map_or(0, |since| since.as_millis() as i64) }
}

fn explain(error: io::Error, path: &str) -> Error {
    match error.kind() {
        ErrorKind::NotFound => Error::Missing(path.to_owned()),
        // This is how a link that leads outside is reported.
        ErrorKind::PermissionDenied if error.raw_os_error().is_none() => Error::Outside(path.to_owned()),
        _ => Error::Io(error),
    }
}

/// `report.pdf`, `report (2).pdf` and so on.
fn names_like(name: &str) -> impl Iterator<Item = String> {
    let name = safe_name(name);
    (1..=MOST_LISTED).map(move |copy| match name.split_at(name.rfind('.').unwrap_or(name.len())) {
        _ if copy == 1 => name.clone(),
        (stem, extension) => format!("{stem} ({copy}){extension}"),
    })
}

/// A name that is neither hidden nor a path, on any system. Its end is kept, for that holds the extension.
fn safe_name(name: &str) -> String {
    let plain = name.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
    let is_filler = |c: char| c == '.' || c.is_whitespace();
    let trimmed = plain.trim_matches(is_filler);
    let start = trimmed.char_indices().map(|(at, _)| at).find(|at| trimmed.len() - at <= LONGEST_NAME);
    start.map_or("file", |start| trimmed[start..].trim_start_matches(is_filler)).to_owned()
}
