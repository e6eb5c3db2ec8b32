//! Prints and photographs HTML that Errand wrote, in a context of its own with no scripts and no network.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};

use crate::cdp::{Session, Untyped};
use crate::{Browser, Error, Options, Result};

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
        let usual = if self.options().visible { None } else { Some(self.ready().await?.0) };
        if let Some(running) = usual.filter(|running| !running.started_with.visible) {
            return render_in(&running.root, html, size, method, options).await;
        }
        // A browser with windows would open one for this, so a second one is started without.
        let unseen = Self::new(Options { visible: false, for_person: false, profile: None, ..self.options() });
        let rendered = render_in(&unseen.ready().await?.0.root, html, size, method, options).await;
        unseen.shutdown().await;
        rendered
    }
}

async fn render_in(
    root: &Session,
    html: &str,
    (width, height): (u32, u32),
    method: &'static str,
    options: Value,
) -> Result<Vec<u8>> {
    let call = |session: &Session, method, parameters| session.send(Untyped { method, parameters });
    let context = call(root, "Target.createBrowserContext", json!({})).await?["browserContextId"].take();
    let work = async {
        let tab = json!({"url": "about:blank", "browserContextId": context});
        let target = call(root, "Target.createTarget", tab).await?["targetId"].take();
        let attached = call(root, "Target.attachToTarget", json!({"targetId": target, "flatten": true})).await?;
        let session = root.child(attached["sessionId"].as_str().unwrap_or_default());
        let screen = json!({"width": width, "height": height, "deviceScaleFactor": SHARPNESS, "mobile": false});
        // An empty page has no origin, and so cannot read files either.
        for (method, parameters) in [
            ("Emulation.setScriptExecutionDisabled", json!({"value": true})),
            ("Network.enable", json!({})),
            ("Network.setBlockedURLs", json!({"urls": ["http://*", "https://*"]})),
            ("Emulation.setDeviceMetricsOverride", screen),
            ("Page.setDocumentContent", json!({"frameId": target, "html": html})),
        ] {
            call(&session, method, parameters).await?;
        }
        call(&session, method, options).await
    };
    let answer = tokio::time::timeout(PATIENCE, work).await;
    root.post(Untyped { method: "Target.disposeBrowserContext", parameters: json!({"browserContextId": context}) });
    let answer = answer.map_err(|_| Error::Unresponsive)??;
    BASE64_STANDARD
        .decode(answer["data"].as_str().unwrap_or_default())
        .map_err(|error| Error::Protocol(error.to_string()))
}
