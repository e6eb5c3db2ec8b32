//! Downloads Chrome for Testing. It is unpacked and tried in a folder of its own, which gets its name only then.

use std::env::consts::{ARCH, OS};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use reqwest::{Client, Response};
use serde_json::Value;
use tempfile::TempDir;
use url::Url;
use zip::ZipArchive;

use crate::access::{cause_of, client_for};
use crate::{Browser, Options};

const SILENCE: Duration = Duration::from_secs(60);
const LARGEST_INDEX: u64 = 2_000_000;
const LARGEST_ARCHIVE: u64 = 1_000_000_000;
const LARGEST_BROWSER: u128 = 4_000_000_000;
const NONE_FOR_US: &str = "there is none for this kind of computer";
const MAC_PROGRAM: &str = "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing";

/// Returns the program's path, or a clause that says what went wrong. `progress` hears the bytes received and, where
/// the server says, their total. Whatever else is in `folder` is removed, unless it is the browser in `options`.
pub async fn install_browser(
    index: &Url,
    folder: &Path,
    options: Options,
    progress: impl Fn(u64, Option<u64>),
) -> Result<PathBuf, String> {
    let (platform, program) = match (OS, ARCH) {
        ("linux", "x86_64") => ("linux64", "chrome"),
        ("linux", "aarch64") => ("linux-arm64", "chrome"),
        ("macos", "x86_64") => ("mac-x64", MAC_PROGRAM),
        ("macos", "aarch64") => ("mac-arm64", MAC_PROGRAM),
        _ => return Err(NONE_FOR_US.to_owned()),
    };
    let client = client(index, &options).await?;
    let (version, archive) = newest(&client, index, platform).await?;
    let (root, home) = (format!("chrome-{platform}"), folder.join(version));
    let installed = home.join(&root).join(program);
    if installed.is_file() {
        return Ok(installed);
    }
    std::fs::create_dir_all(folder).map_err(unwritable)?;
    for old in folder.read_dir().map_err(unwritable)?.flatten().map(|entry| entry.path()) {
        if old == home || options.executable.as_ref().is_none_or(|in_use| !in_use.starts_with(&old)) {
            let _ = std::fs::remove_dir_all(old);
        }
    }

    let mut file = tempfile::tempfile_in(folder).map_err(unwritable)?;
    copy(get(&client, &archive).await?, &mut file, LARGEST_ARCHIVE, progress).await?;
    let staging = tempfile::Builder::new().prefix("partial-").tempdir_in(folder).map_err(unwritable)?;
    let candidate = staging.path().join(&root).join(program);
    let unpacking = tokio::task::spawn_blocking(move || unpack(file, staging, &root, program));
    let staging = unpacking.await.map_err(|error| error.to_string())??;

    let trial = Browser::new(Options { executable: Some(candidate), visible: false, proxy: None, ..options });
    let answered = trial.version().await;
    trial.shutdown().await;
    answered
        .map_err(|error| format!("it does not run on this computer. {}", error.to_string().trim_end_matches('.')))?;
    std::fs::rename(staging.path(), home).map_err(unwritable)?;
    Ok(installed)
}

async fn client(index: &Url, options: &Options) -> Result<Client, String> {
    let mut client = client_for(index).read_timeout(SILENCE).https_only(index.scheme() == "https");
    if let Some(proxy) = &options.proxy {
        let url = (proxy.address.open)().await?.url;
        if !url.scheme().starts_with("http") {
            return Err("Errand cannot download through a SOCKS proxy".to_owned());
        }
        client = client.proxy(reqwest::Proxy::all(url).map_err(cause_of)?);
    }
    client.redirect(reqwest::redirect::Policy::default()).build().map_err(cause_of)
}

/// The stable version, and the address of its archive.
async fn newest(client: &Client, index: &Url, platform: &str) -> Result<(String, Url), String> {
    let mut listed = Vec::new();
    copy(get(client, index).await?, &mut listed, LARGEST_INDEX, |_, _| ()).await?;
    let listed: Value = serde_json::from_slice(&listed).unwrap_or_default();
    let stable = &listed["channels"]["Stable"];
    // It becomes the name of a folder.
    let is_version = |text: &&str| text.split('.').all(|part| part.parse::<u32>().is_ok());
    let version = stable["version"].as_str().filter(is_version).ok_or("the list of versions cannot be read")?;
    let mut archives = stable["downloads"]["chrome"].as_array().into_iter().flatten();
    let archive = archives.find(|archive| archive["platform"] == platform).and_then(|archive| archive["url"].as_str());
    Ok((version.to_owned(), archive.and_then(|url| Url::parse(url).ok()).ok_or(NONE_FOR_US)?))
}

async fn get(client: &Client, url: &Url) -> Result<Response, String> {
    let host = url.host_str().unwrap_or_default();
    match client.get(url.clone()).send().await {
        Ok(response) if response.status().is_success() => Ok(response),
        Ok(response) => Err(format!("{host} answered {}", response.status())),
        Err(error) => Err(format!("{host} cannot be reached ({})", cause_of(error))),
    }
}

async fn copy(
    mut response: Response,
    to: &mut impl Write,
    limit: u64,
    progress: impl Fn(u64, Option<u64>),
) -> Result<(), String> {
    let (total, mut received) = (response.content_length(), 0);
    while let Some(piece) = response.chunk().await.map_err(|_| "the connection was cut")? {
        received += piece.len() as u64;
        if received.max(total.unwrap_or(0)) > limit {
            return Err(format!("it is over the limit of {} MB", limit / 1_000_000));
        }
        to.write_all(&piece).map_err(unwritable)?;
        progress(received, total);
    }
    Ok(())
}

/// It owns the folder meanwhile, so that the folder is removed only afterwards if the download is cancelled.
fn unpack(file: File, staging: TempDir, root: &str, program: &str) -> Result<TempDir, String> {
    let mut archive = ZipArchive::new(file).map_err(|_| "what arrived is not a whole archive")?;
    let unexpected = || "the archive does not hold a browser as expected".to_owned();
    let count = archive.len();
    let is_inside = |index| {
        let entry = archive.by_index_raw(index).ok();
        entry.and_then(|entry| entry.enclosed_name()).is_some_and(|path| path.starts_with(root))
    };
    if !(0..count).all(is_inside) || archive.decompressed_size().is_none_or(|size| size > LARGEST_BROWSER) {
        return Err(unexpected());
    }
    archive.extract(staging.path()).map_err(|error| format!("it could not be unpacked ({error})"))?;
    if staging.path().join(root).join(program).is_file() { Ok(staging) } else { Err(unexpected()) }
}

fn unwritable(error: std::io::Error) -> String {
    format!("it could not be saved ({error})")
}
