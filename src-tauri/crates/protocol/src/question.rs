//! What the person is asked, what they can answer, and what a yes opens.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::ThreadId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Question {
    pub call_id: String,
    pub kind: QuestionKind,
    pub text: String,
    /// Suggested answers to a `Text` question. The person may still write their own.
    pub options: Vec<String>,
    /// What an approval would let through, as Errand read it from the page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub card: Option<Card>,
    /// What a yes opens for the rest of the thread.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(skip)]
    pub permits: Vec<Permit>,
    /// The words for `Answer::Always`, where that may be chosen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub always: Option<String>,
    /// What a `Credentials` question asks for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub sign_in: Option<SignInRequest>,
    /// The subagent that asks. Only one question waits at a time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub asker: Option<Asker>,
}

impl Question {
    /// What names the browser of whoever asks.
    pub fn browser(&self, thread: &ThreadId) -> ThreadId {
        thread.of_agent(self.asker.as_ref().map(|asker| asker.agent))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Asker {
    pub agent: u32,
    pub title: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum QuestionKind {
    /// The model wants information.
    #[default]
    Text,
    /// The model wants a yes or no, in its own words.
    Confirmation,
    /// The policy wants a yes or no, in Errand's words.
    Approval,
    /// The same, but no mode may say yes for the person.
    PersonalApproval,
    /// A sign-in is to be typed into the secure form. The log holds only that it was.
    Credentials,
    /// The model wants the person to work the browser, and gives the reason.
    Takeover,
    /// The latest plan waits for the person's yes. No mode answers it.
    Plan,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Answer {
    Text {
        text: String,
    },
    Approved,
    /// Approved, and the question's permits are kept until they are revoked.
    Always,
    Denied,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Card {
    /// The origin that would be acted on or opened.
    pub site: String,
    /// Such as "Clicking Place order".
    pub action: String,
    /// Why this needs a yes, as whole sentences.
    pub reason: String,
    pub values: Vec<CardValue>,
    /// The page with the target marked, as the name of a file in the thread's screenshots.
    pub image: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct CardValue {
    pub label: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SignInRequest {
    /// The only origin that what is typed will go to.
    pub origin: String,
    /// The other sites whose pages hold the form in a frame.
    pub embedders: Vec<String>,
    /// Only a one-time code is wanted.
    pub code_only: bool,
    /// The account of a saved login that `Answer::Approved` would try, as after the keyring has been unlocked.
    pub saved_username: Option<String>,
    /// The remote browser that what is typed would pass through.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub remote: Option<String>,
}

/// Something that the person has opened to the agent.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Permit {
    /// Going to and typing into a site, with its kept sign-in. A site is a registrable domain or a local `host:port`.
    Site { site: String },
    /// A saved login, at the origins that it has.
    Login { login: String },
    /// A saved login, at one more origin.
    LoginAt { login: String, origin: String },
    /// A saved login, in a frame on another site's page.
    LoginWithin { login: String, site: String },
    /// A login or a kept sign-in for one site, in a browser that Errand did not start.
    Remote { browser: String, site: String },
    /// One tool of an MCP server.
    Tool { server: String, tool: String },
    /// One kind of action on a site. Only `Answer::Always` makes it outlast the action that asked.
    Action { site: String, consequence: Consequence },
    /// One consequential step of a routine, on one site. `step` is a digest, so a changed step is another step.
    Step { routine: String, step: String, site: String, consequence: Consequence },
}

/// What makes an action worth a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Consequence {
    Pay,
    Order,
    Send,
    Post,
    Delete,
    Account,
    Upload,
}

impl Consequence {
    /// Such as "paying".
    pub fn gerund(self) -> &'static str {
        match self {
            Self::Pay => "paying",
            Self::Order => "ordering",
            Self::Send => "sending",
            Self::Post => "posting",
            Self::Delete => "deleting",
            Self::Account => "changing account settings",
            Self::Upload => "uploading",
        }
    }
}

/// A permit that lasts until it is revoked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Permission {
    pub permit: Permit,
    /// Such as "Posting on wiki.example".
    pub description: String,
    pub created_at: i64,
}
