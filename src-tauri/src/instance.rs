//! One window for each home. A second start knocks, and the first shows itself.
//!
//! Tauri's plugin allows one for each program, whatever its home, and on Linux only where there is a session bus.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tauri::AppHandle;

use crate::window;

const POLL: Duration = Duration::from_millis(200);
/// The first instance cannot answer while it starts or quits.
const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) struct Instance {
    /// The system frees it however the process ends.
    _lock: File,
    knock: PathBuf,
}

impl Instance {
    /// `None` if another process is this home's instance.
    pub(crate) fn claim(home: &Path, should_knock: bool) -> io::Result<Option<Self>> {
        let (lock, knock) = (File::create(home.join("window.lock"))?, home.join("window.knock"));
        let mut knocked_at = None;
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) => {}
            }
            match knocked_at {
                None if should_knock => knocked_at = Some(File::create(&knock).map(|_| Instant::now())?),
                Some(time) if knock.exists() && time.elapsed() < PATIENCE => std::thread::sleep(POLL / 4),
                _ => return Ok(None),
            }
        }
        // One that was left unanswered must not bring up a window that starts hidden.
        let _ = std::fs::remove_file(&knock);
        Ok(Some(Self { _lock: lock, knock }))
    }

    pub(crate) async fn answer_knocks(self, app: AppHandle) {
        loop {
            tokio::time::sleep(POLL).await;
            if self.knock.exists() {
                let (knock, shown) = (self.knock.clone(), app.clone());
                // While the app quits, that thread takes no work, so the knock stays and the second start takes over.
                let _ =
                    app.run_on_main_thread(move || drop(std::fs::remove_file(knock).map(|()| window::show(&shown))));
            }
        }
    }
}
