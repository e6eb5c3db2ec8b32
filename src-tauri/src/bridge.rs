//! What the UI may ask of the shell: one typed command, the event stream and the frames of one thread.
//!
//! Both streams use channels. `emit` would carry frames as JSON, and the webview's memory grows with each use.

use std::sync::Arc;

use errand_engine::{Engine, logbook};
use errand_protocol::{Command, Error, Event, Response, ThreadId};
use tauri::State;
use tauri::ipc::{Channel, InvokeResponseBody};
use tokio::sync::{Mutex, Notify};
use tokio_util::task::AbortOnDropHandle;

pub(crate) struct Bridge {
    engine: Result<Engine, Error>,
    events: Mutex<Option<AbortOnDropHandle<()>>>,
    watch: Mutex<Option<Watch>>,
}

/// Dropping this stops the browser's screencast.
struct Watch {
    painted: Arc<Notify>,
    _forwarding: AbortOnDropHandle<()>,
}

impl Bridge {
    pub(crate) fn new(engine: Result<Engine, Error>) -> Self {
        Self { engine, events: Mutex::default(), watch: Mutex::default() }
    }

    pub(crate) fn engine(&self) -> Result<&Engine, Error> {
        self.engine.as_ref().map_err(Clone::clone)
    }
}

#[tauri::command]
pub(crate) async fn execute(bridge: State<'_, Bridge>, command: Command) -> Result<Response, Error> {
    bridge.engine()?.execute(command).await.inspect_err(logbook::failure)
}

/// A page subscribes once, as it loads, so this ends whatever an earlier page was being sent.
#[tauri::command]
pub(crate) async fn subscribe(bridge: State<'_, Bridge>, channel: Channel<Event>) -> Result<(), Error> {
    let mut events = bridge.engine()?.subscribe();
    let forwarding = tokio::spawn(async move {
        while let Some(event) = events.next().await
            && channel.send(event).is_ok()
        {}
    });
    *bridge.events.lock().await = Some(AbortOnDropHandle::new(forwarding));
    *bridge.watch.lock().await = None;
    Ok(())
}

/// Sends a frame only once the last was painted, so a slow webview skips frames instead of falling behind.
#[tauri::command]
pub(crate) async fn watch_frames(
    bridge: State<'_, Bridge>,
    thread: ThreadId,
    width: u32,
    channel: Channel<InvokeResponseBody>,
) -> Result<(), Error> {
    let mut frames = bridge.engine()?.watch(&thread)?;
    frames.fit(width);
    let painted = Arc::new(Notify::new());
    let forwarding = tokio::spawn({
        let painted = painted.clone();
        async move {
            while let Some(jpeg) = frames.next().await
                && channel.send(InvokeResponseBody::Raw(jpeg)).is_ok()
            {
                painted.notified().await;
            }
        }
    });
    *bridge.watch.lock().await = Some(Watch { painted, _forwarding: AbortOnDropHandle::new(forwarding) });
    Ok(())
}

#[tauri::command]
pub(crate) async fn frame_painted(bridge: State<'_, Bridge>) -> Result<(), Error> {
    if let Some(watch) = &*bridge.watch.lock().await {
        watch.painted.notify_one();
    }
    Ok(())
}

#[tauri::command]
pub(crate) async fn unwatch_frames(bridge: State<'_, Bridge>) -> Result<(), Error> {
    *bridge.watch.lock().await = None;
    Ok(())
}
