//! What a tool answered, as text and at most one image.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use rmcp::model::CallToolResult;
use serde_json::{Value, json};

#[derive(Debug, Default)]
pub struct Reply {
    pub text: String,
    /// In whichever format the server chose.
    pub image: Option<Vec<u8>>,
    /// The tool says that it failed.
    pub is_error: bool,
}

impl Reply {
    pub(crate) fn of(result: CallToolResult) -> Self {
        let (mut blocks, mut image) = (Vec::new(), None);
        for block in result.content.iter().map(|block| json!(block)) {
            let text = |pointer| block.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
            match text("/type") {
                "text" => blocks.push(text("/text").to_owned()),
                "image" if image.is_none() => image = Some(BASE64_STANDARD.decode(text("/data")).unwrap_or_default()),
                "resource" if block["resource"]["text"].is_string() => {
                    blocks.push(format!("Resource {}:\n{}", text("/resource/uri"), text("/resource/text")));
                }
                "resource" => {
                    blocks.push(format!("(The resource {} is not text, and is left out.)", text("/resource/uri")))
                }
                "resource_link" => {
                    blocks.push(format!("Link to {}: {} {}", text("/name"), text("/uri"), text("/description")));
                }
                kind => blocks.push(format!("(A further block of {kind} is left out.)")),
            }
        }
        // Most servers repeat it as text.
        let is_new = |data: &Value| !blocks.iter().any(|text| serde_json::from_str(text).ok().as_ref() == Some(data));
        let structured = result.structured_content.filter(is_new);
        blocks.extend(structured.map(|data| data.to_string()));
        Self { text: blocks.join("\n"), image, is_error: result.is_error == Some(true) }
    }
}
