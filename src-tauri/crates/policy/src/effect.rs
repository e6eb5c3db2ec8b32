//! What a tool call would do, in the terms that the policy judges.

use errand_protocol::SignInRequest;
use url::Url;

use crate::ShellCommand;

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Changes nothing outside Errand: a view, a search of the page, a scroll, a question.
    Look,
    /// Writes in the thread's own folder, or hands the person a file from it.
    Write,
    /// Opens an address that the caller chose.
    Visit { url: Url },
    /// Sends the caller's words to the search service that the person has set.
    Search { service: Url },
    /// Sends input to the page at `page`. With `writes`, that input carries the caller's own text.
    Interact { page: Option<Url>, controls: Vec<Control>, writes: bool },
    /// Runs the caller's own script in the page at `page`. One that `reads_only` is held to that as it runs.
    Script { page: Option<Url>, reads_only: bool },
    /// Gives local files to the page at `page`.
    Upload { page: Option<Url>, files: Vec<String> },
    /// Fills a saved login into a page.
    SignIn(SignIn),
    /// Has the person type a sign-in, and fills that into a page.
    Credentials(SignInRequest),
    /// Puts a site's kept sign-in into the browser.
    Resume { page: Url },
    /// Runs a command in the thread's folder.
    Command(ShellCommand),
    /// Calls a tool of one of the person's MCP servers.
    Outside { server: String, tool: String },
    /// Changes what later threads are told or can do, such as a skill. Only the person can approve that.
    Lasting { reason: String },
}

/// What an input would work, as read from the page.
#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    /// The document that holds it, which may be a frame.
    pub page: Url,
    pub role: String,
    pub name: String,
    /// Where it leads, if it is a link and not just a handle for a script.
    pub link: Option<Url>,
    /// The heading above it and the page's title.
    pub heading: String,
    /// The first words of the dialog that it stands in.
    pub dialog: String,
    /// The form that it submits or, for a checkbox, that is submitted with it.
    pub form: Option<Form>,
    /// The filled fields of that form, or else those beside it.
    pub fields: Vec<Field>,
    /// The lines near it that name an amount of money.
    pub amounts: Vec<String>,
    /// The words of the row or card that it stands in.
    pub record: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    pub action: Option<Url>,
    pub posts: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub label: String,
    pub value: String,
    pub kind: FieldKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldKind {
    Line,
    /// Several lines, or an editor.
    Text,
    Search,
    Password,
    NewPassword,
    /// A payment card's or a bank account's number.
    Card,
    File,
    Hidden,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SignIn {
    pub login: String,
    pub username: String,
    /// The origins that the person saved it for.
    pub saved_for: Vec<Url>,
    /// The origin of the frame that holds the fields.
    pub origin: Url,
    /// The origin that their form would be sent to.
    pub action: Url,
    /// The origins of the frames around that one.
    pub ancestors: Vec<Url>,
}

impl Effect {
    /// The page that is acted on or opened.
    pub fn place(&self) -> Option<&Url> {
        match self {
            Self::Look
            | Self::Write
            | Self::Credentials(_)
            | Self::Command(_)
            | Self::Outside { .. }
            | Self::Lasting { .. } => None,
            Self::Visit { url: page } | Self::Resume { page } | Self::SignIn(SignIn { origin: page, .. }) => Some(page),
            Self::Search { service } => Some(service),
            Self::Interact { page, controls, .. } => controls.last().map(|control| &control.page).or(page.as_ref()),
            Self::Script { page, .. } | Self::Upload { page, .. } => page.as_ref(),
        }
    }
}
