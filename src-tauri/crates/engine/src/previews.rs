//! A thread's files, made ready for the window to show.

use errand_protocol::{Error, Preview, ThreadId};

use crate::Engine;
use crate::files::blocking;

/// What is kept between one request for a preview and the next.
#[derive(Default)]
pub(crate) struct Previews {}

impl Engine {
    pub(crate) async fn preview(&self, thread: &ThreadId, path: String) -> Result<Preview, Error> {
        let (workspace, Previews {}) = (self.workspace(thread)?, &self.0.previews);
        blocking(move || Ok(Preview::Text { text: String::from_utf8_lossy(&workspace.read(&path)?).into_owned() }))
            .await
    }

    pub(crate) async fn read_rows(
        &self,
        _thread: &ThreadId,
        _path: String,
        _sheet: u32,
        _rows: std::ops::Range<u32>,
    ) -> Result<Vec<Vec<String>>, Error> {
        Ok(Vec::new())
    }
}
