//! The tools of visual mode, which take coordinates in place of refs.

use async_trait::async_trait;
use errand_agent::{Intent, ToolOutput};
use errand_browser::{Aimed, Overlay, Point, Shot, Typing};
use schemars::JsonSchema;
use serde::Deserialize;

use super::act::as_text;
use super::report::Failure;
use super::{Call, DATA, Page, data, look};

/// A tool that is otherwise loaded on demand, offered from the start.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Everyday<C>(C);

impl<C: JsonSchema> JsonSchema for Everyday<C> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        C::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        C::json_schema(generator)
    }
}

#[async_trait]
impl<C: Call> Call for Everyday<C> {
    const NAME: &'static str = C::NAME;

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        self.0.describe(page).await
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        self.0.run(page).await
    }
}

/// See the screen, with rulers in pixels. Every action also answers with this picture.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Screenshot {}

#[async_trait]
impl Call for Screenshot {
    const NAME: &'static str = "browser_take_screenshot";

    async fn describe(&self, _: &Page) -> Result<Intent, Failure> {
        look("Taking a screenshot")
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        Ok(look::pictured(page.context.screenshot(Shot::Screen(Overlay::Rulers)).await?))
    }
}

/// Replace the text or choice of the field at x,y, or of the one with the focus. `submit` then presses Enter.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Type {
    #[serde(deserialize_with = "as_text")]
    text: String,
    x: Option<f64>,
    y: Option<f64>,
    #[serde(default)]
    submit: bool,
}

#[async_trait]
impl Call for Type {
    const NAME: &'static str = "browser_type";

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        let aimed = self.x.zip(self.y).map_or(Aimed::Focus, |(x, y)| Aimed::Point(Point { x, y }));
        page.typing(aimed, &self.text, self.submit).await
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let (at, typing) =
            (self.x.zip(self.y).map(|(x, y)| Point { x, y }), Typing { submit: self.submit, slowly: false });
        page.typed(&self.text, typing, page.context.type_at(at, &self.text, typing).await?).await
    }
}

/// Give files to the open file chooser. No paths cancels it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Upload {
    #[serde(default)]
    paths: Vec<String>,
}

#[async_trait]
impl Call for Upload {
    const NAME: &'static str = data::Upload::NAME;
    const GROUP: &'static str = DATA;

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        data::Upload { paths: self.paths.clone(), target: None }.describe(page).await
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        data::Upload { paths: self.paths, target: None }.run(page).await
    }
}
