//! Prints and photographs HTML that Errand wrote, in a context of its own with no scripts and no network.

use std::path::PathBuf;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};

use crate::cdp::{Session, Untyped};
use crate::{Browser, Context, Error, Options, Result};

const PATIENCE: Duration = Duration::from_secs(300);
/// Device pixels for each CSS pixel: about 300 to the inch on paper.
const SHARPNESS: u32 = 3;

impl Browser {
    /// A tagged PDF with an outline. The page's own style sheet sets the paper and the margins.
    pub async fn typeset(&self, html: &str) -> Result<Vec<u8>> {
        let options = json!({
            "preferCSSPageSize": true,
            "printBackground": true,
            "generateTaggedPDF": true,
            "generateDocumentOutline": true,
        });
        self.render(html, (800, 600), "Page.printToPDF", options).await
    }

    /// A PNG of the page's top left, whose size is given in CSS pixels.
    pub async fn rasterise(&self, html: &str, width: u32, height: u32) -> Result<Vec<u8>> {
        self.render(html, (width, height), "Page.captureScreenshot", json!({"format": "png"})).await
    }

    async fn render(&self, html: &str, size: (u32, u32), method: &'static str, options: Value) -> Result<Vec<u8>> {
        // A browser with windows would open one for this, so a second one is started without.
        let has_windows = self.options().visible || self.ready().await?.0.started_with.visible;
        let unseen = has_windows
            .then(|| Self::new(Options { visible: false, for_person: false, profile: None, ..self.options() }));
        let context = unseen.as_ref().unwrap_or(self).context(PathBuf::new());
        let work = async { show(&context, html, size).await?.send(Untyped { method, parameters: options }).await };
        let answer = tokio::time::timeout(PATIENCE, work).await;
        context.close().await;
        if let Some(unseen) = unseen {
            unseen.shutdown().await;
        }
        let answer = answer.map_err(|_| Error::Unresponsive)??;
        let data = answer["data"].as_str().unwrap_or_default();
        BASE64_STANDARD.decode(data).map_err(|error| Error::Protocol(error.to_string()))
    }
}

/// Puts the HTML in an empty tab, which has no origin and so cannot read files either.
async fn show(context: &Context, html: &str, (width, height): (u32, u32)) -> Result<Session> {
    context.0.open().await?;
    context.0.open_tab().await?;
    let tab = context.0.read(|state| state.current().map(|tab| (tab.id.clone(), tab.session.clone())));
    let (frame, session) = tab.ok_or(Error::PageChanged)?;
    let screen = json!({"width": width, "height": height, "deviceScaleFactor": SHARPNESS, "mobile": false});
    for (method, parameters) in [
        ("Emulation.setScriptExecutionDisabled", json!({"value": true})),
        ("Network.enable", json!({})),
        ("Network.setBlockedURLs", json!({"urls": ["http://*", "https://*"]})),
        ("Emulation.setDeviceMetricsOverride", screen),
        ("Page.setDocumentContent", json!({"frameId": frame, "html": html})),
    ] {
        session.send(Untyped { method, parameters }).await?;
    }
    Ok(session)
}
