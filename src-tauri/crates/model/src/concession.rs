//! The changes to a request that some service insists on. Its error says which, so no list of models is kept.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use errand_agent::{Message, Prompt};
use errand_protocol::ModelReply;
use serde_json::json;

use crate::refusal::{Refusal, RefusalKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Concession {
    NoTemperature,
    NoUsage,
    NoEffort,
    /// Recent OpenAI models take tools on Chat Completions only with reasoning off.
    ReasoningOff,
    /// OpenAI shows summaries to verified organisations only.
    NoSummary,
    NoEncryptedReasoning,
    /// Anthropic's older models cannot choose how long to think.
    ThinkingBudget,
    NoThinking,
    /// OpenAI's reasoning models know the limit only as `max_completion_tokens`.
    OtherLimitName,
    ShorterReply,
    NoImages,
    /// DeepSeek wants `reasoning_content` even on replies that another model wrote.
    ReasoningOnEveryReply,
    /// Gemini wants a signature even on calls that another model made.
    SignatureOnEveryCall,
    /// Signed reasoning holds only for the prompt that led to it, which a compaction or a new tool changes.
    ForgetItemsSoFar,
    /// A strict service refuses even the items that it wrote itself.
    NoOpaqueItems,
    CallsAsJson,
    NoSchema,
}

impl Concession {
    /// Those that the refusal may be asking for, the likeliest first.
    pub(crate) fn suggested_by(refusal: &Refusal) -> Vec<Self> {
        match refusal.kind() {
            RefusalKind::NoTools => return vec![Self::CallsAsJson],
            RefusalKind::Other | RefusalKind::NotFound | RefusalKind::Temporary => {}
            _ => return Vec::new(),
        }
        let invalid = refusal.kind() == RefusalKind::Other;
        let names = |phrases| invalid && refusal.mentions(phrases);
        let missing = refusal.mentions(&["passed back", "missing"]);
        let stale = !missing && names(&["signature", "could not be verified", "could not be decrypted"]);
        // llama.cpp refuses an image with 500, and OpenRouter with 404.
        let blind = names(&["image", "vision", "multimodal"]) || refusal.mentions(&["image input"]);
        [
            (Self::ForgetItemsSoFar, stale),
            (Self::NoTemperature, names(&["temperature"])),
            (Self::NoUsage, names(&["stream_options", "include_usage"])),
            (Self::NoSummary, names(&["reasoning.summary", "reasoning summaries"])),
            (Self::NoEncryptedReasoning, !stale && names(&["encrypted", "\"include\""])),
            (Self::ThinkingBudget, names(&["adaptive"])),
            (Self::ReasoningOff, names(&["reasoning_effort"]) && names(&["tools"])),
            (Self::NoEffort, names(&["effort", "support thinking", "think value", "output_config"])),
            (Self::ReasoningOff, names(&["reasoning_effort"])),
            (Self::NoThinking, !stale && names(&["thinking"])),
            (Self::OtherLimitName, names(&["max_completion_tokens"])),
            (Self::ShorterReply, names(&["max_tokens"])),
            (Self::NoImages, blind),
            (Self::ReasoningOnEveryReply, missing && names(&["reasoning_content"])),
            (Self::SignatureOnEveryCall, missing && names(&["thought_signature"])),
            (Self::NoSchema, names(&["response_format", "json_schema"]) || refusal.mentions(&["grammar"])),
            (Self::NoOpaqueItems, !missing && names(&["reasoning", "extra_content"])),
        ]
        .into_iter()
        .filter_map(|(concession, suggested)| suggested.then_some(concession))
        .collect()
    }
}

/// The concessions that have been made to one model.
#[derive(Clone, Default)]
pub(crate) struct Terms {
    made: HashSet<Concession>,
    /// The replies whose opaque items are not sent back.
    forgotten: HashSet<u64>,
}

impl Terms {
    pub(crate) fn has(&self, concession: Concession) -> bool {
        self.made.contains(&concession)
    }

    pub(crate) fn with(&self, concession: Concession, prompt: &Prompt) -> Self {
        let mut terms = self.clone();
        terms.made.insert(concession);
        if concession == Concession::ForgetItemsSoFar {
            terms.forgotten.extend(prompt.messages.iter().filter_map(|message| match message {
                Message::Assistant(reply) => Some(fingerprint(reply)),
                _ => None,
            }));
        }
        terms
    }

    /// Subagents share a model, so each adds to what the others have learnt.
    pub(crate) fn adopt(&mut self, other: Self) {
        self.made.extend(other.made);
        self.forgotten.extend(other.forgotten);
    }

    pub(crate) fn keeps_items_of(&self, reply: &ModelReply) -> bool {
        !self.has(Concession::NoOpaqueItems)
            && (self.forgotten.is_empty() || !self.forgotten.contains(&fingerprint(reply)))
    }
}

fn fingerprint(reply: &ModelReply) -> u64 {
    let of_calls: Vec<_> = reply.calls.iter().map(|call| &call.opaque).collect();
    BuildHasherDefault::<DefaultHasher>::default().hash_one(json!([reply.opaque, of_calls]).to_string())
}
