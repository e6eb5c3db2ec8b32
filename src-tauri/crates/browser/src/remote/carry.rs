//! Carries uploads to a browser that does not share Errand's disk, and downloads back, over the connection itself.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use chromiumoxide::cdp::browser_protocol::dom::{BackendNodeId, ResolveNodeParams, SetFileInputFilesParams};
use chromiumoxide::cdp::browser_protocol::io::{ReadParams, ResolveBlobParams, StreamHandle};
use chromiumoxide::cdp::browser_protocol::page::CreateIsolatedWorldParams;
use chromiumoxide::cdp::js_protocol::runtime::{CallArgument, CallFunctionOnParams, EvaluateParams};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::cdp::Session;
use crate::turn::Turn;
use crate::world::returned;
use crate::{Context, Error, Result};

const CARRY: &str = include_str!("../scripts/carry.js");
/// In bytes. Gateways limit the size of a message, and a long one would pass for a dead link.
const PIECE: usize = 512 << 10;
const LARGEST_UPLOAD: u64 = 100_000_000;
const PIECE_PATIENCE: Duration = Duration::from_secs(60);

impl Turn<'_> {
    pub(crate) async fn carry_to(&self, frame: &str, input: BackendNodeId, files: &[PathBuf]) -> Result<()> {
        let unreadable = |error| Error::Invalid(format!("A file could not be read: {error}."));
        let sizes = files.iter().map(|file| Ok(file.metadata().map_err(unreadable)?.len()));
        if sizes.sum::<Result<u64>>()? > LARGEST_UPLOAD {
            return Err(Error::Invalid("A remote browser cannot be given more than 100 MB at once.".to_owned()));
        }
        let session = self.frame(frame)?.session;
        let find = async {
            let world = session.send(CreateIsolatedWorldParams::new(frame.to_owned())).await?.execution_context_id;
            let node = ResolveNodeParams {
                backend_node_id: Some(input),
                execution_context_id: Some(world),
                ..ResolveNodeParams::default()
            };
            Ok(session.send(node).await?.object.object_id)
        };
        let object_id = self.guard(frame, self.patience, find).await?;
        let step = |step: Value| {
            let answer = session.send(CallFunctionOnParams {
                object_id: object_id.clone(),
                arguments: Some(vec![CallArgument { value: Some(step), ..CallArgument::default() }]),
                ..CallFunctionOnParams::new(CARRY)
            });
            async { answer.await.and_then(|answer| returned(answer.result, answer.exception_details)) }
        };
        self.guard(frame, self.patience, step(json!({"start": true}))).await?;
        for (index, file) in files.iter().enumerate() {
            for piece in tokio::fs::read(file).await.map_err(unreadable)?.chunks(PIECE) {
                let piece = json!({"file": index, "data": BASE64_STANDARD.encode(piece)});
                self.guard(frame, PIECE_PATIENCE, step(piece)).await?;
            }
        }
        let describe = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            json!({"name": name, "type": mime_guess::from_path(file).first_raw().unwrap_or_default()})
        };
        self.deliver(&session, step(json!({"files": files.iter().map(describe).collect::<Vec<_>>()}))).await
    }
}

impl Context {
    /// Copies a finished download from the browser's computer, by choosing it in a tab that only Errand sees. The
    /// browser says where it is, so `path` is never opened here.
    pub(crate) async fn carry_back(&self, path: &Path, size: u64) -> Result<NamedTempFile> {
        let unwritable = |error: std::io::Error| Error::Invalid(error.to_string());
        let room = patiently(self.back_room()).await?;
        let handle = patiently(open(&room.session, path)).await?;
        let (mut copy, mut left) = (NamedTempFile::new().map_err(unwritable)?, size);
        while left > 0 {
            let request = ReadParams { size: PIECE.try_into().ok(), ..ReadParams::new(handle.clone()) };
            let read = patiently(room.session.send(request)).await?;
            let piece = match read.base64_encoded {
                Some(true) => BASE64_STANDARD.decode(read.data).unwrap_or_default(),
                _ => read.data.into_bytes(),
            };
            let rest = left.checked_sub(piece.len() as u64).filter(|_| !piece.is_empty());
            left = rest.ok_or_else(|| Error::Protocol("the file is not the one that was downloaded".to_owned()))?;
            copy.write_all(&piece).map_err(unwritable)?;
        }
        Ok(copy)
    }
}

async fn open(session: &Session, path: &Path) -> Result<StreamHandle> {
    let input = EvaluateParams::new("Object.assign(document.createElement('input'), { type: 'file' })");
    let object_id = session.send(input).await?.result.object_id;
    let choice = SetFileInputFilesParams::new(vec![path.to_string_lossy().into_owned()]);
    session.send(SetFileInputFilesParams { object_id: object_id.clone(), ..choice }).await?;
    // A slice has no type, so even a text file is read as it is, byte for byte.
    let bytes = CallFunctionOnParams::new("function () { return this.files[0].slice(); }");
    let blob = session.send(CallFunctionOnParams { object_id, ..bytes }).await?.result.object_id;
    let name = session.send(ResolveBlobParams::new(blob.ok_or(Error::PageChanged)?)).await?.uuid;
    Ok(StreamHandle::new(format!("blob:{name}")))
}

async fn patiently<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(PIECE_PATIENCE, work).await.map_err(|_| Error::Unresponsive)?
}
