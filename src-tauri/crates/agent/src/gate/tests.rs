//! The gate against a tool that misbehaves in ways that no real one does on demand.

use std::sync::Arc;

use async_trait::async_trait;
use errand_policy::{Effect, Grants, Rules};
use errand_protocol::{Entry, EntryBody, Error, Outcome};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Aftermath, AnyTool, Audience, CallResult, EVERYDAY, Gate, Guard, HandedBack, Intent, Journal, Log, Tool, ToolError,
    ToolOutput, Toolbox,
};

struct Repeat;

#[derive(Deserialize, JsonSchema)]
struct Times {
    #[serde(default)]
    times: isize,
}

#[async_trait]
impl Tool for Repeat {
    type Arguments = Times;
    const NAME: &'static str = "repeat";
    const GROUP: &'static str = EVERYDAY;

    async fn describe(&self, _: &Times) -> Result<Intent, ToolError> {
        Ok(Intent::new(Effect::Look, "Repeating"))
    }

    async fn run(&self, Times { times }: Times) -> Result<ToolOutput, ToolError> {
        Ok(ToolOutput { text: "é".repeat(times.try_into().unwrap()), ..ToolOutput::default() })
    }
}

#[derive(Default)]
struct Memory(Mutex<Vec<EntryBody>>);

#[async_trait]
impl Log for Memory {
    fn append(&self, seen: u64, decide: &mut dyn FnMut(&[Entry]) -> Vec<EntryBody>) -> Result<Vec<Entry>, Error> {
        let bodies = decide(&[]);
        self.0.lock().extend(bodies.clone());
        Ok(bodies.into_iter().zip(seen + 1..).map(|(body, seq)| Entry { seq, created_at: 0, body }).collect())
    }

    async fn wait(&self, _: u64) -> Result<Vec<Entry>, Error> {
        unreachable!("a look asks nothing")
    }

    fn save_image(&self, _: &[u8]) -> Result<String, Error> {
        unreachable!("the tool makes no image")
    }

    fn read_image(&self, _: &str) -> Option<Vec<u8>> {
        None
    }

    fn replace_text(&self, _: &str, _: &str) -> Result<(), Error> {
        unreachable!("there is no report")
    }

    fn save_text(&self, _: &str, _: &str, text: &str) -> Result<String, Error> {
        Ok(format!("results/{}.txt", text.chars().count()))
    }
}

struct NoBrowser;

#[async_trait]
impl Guard for NoBrowser {
    fn rules(&self, _: &Grants) -> Result<Rules, Error> {
        Ok(Rules::default())
    }

    async fn before_action(&self, _: Rules) {}

    async fn after_action(&self) -> Aftermath {
        Aftermath::default()
    }

    fn redact(&self, text: &str) -> String {
        text.to_owned()
    }

    async fn picture(&self) -> Option<Vec<u8>> {
        None
    }

    async fn page_text(&self) -> Option<crate::Source> {
        None
    }

    async fn consult(&self, _: &str, _: String) -> Option<String> {
        None
    }

    fn is_taken_over(&self) -> bool {
        false
    }

    async fn hand_back(&self) -> HandedBack {
        unreachable!("nobody takes over")
    }
}

fn check(arguments: &str) -> CallResult {
    let tools = Toolbox::new(vec![AnyTool::new(Repeat)], &[]);
    let gate = Gate { tools, guard: Arc::new(NoBrowser), audience: Audience::Log, room: Default::default() };
    let log = Arc::new(Memory::default());
    let mut journal = Journal::new(log.clone(), &[]);
    let call = journal.record_call("repeat".to_owned(), arguments.to_owned()).unwrap();
    let result = futures::executor::block_on(gate.pass(&mut journal, &call)).unwrap();
    assert_eq!(log.0.lock().last(), Some(&result.to_entry(&call.id, None, None)));
    result
}

#[test]
fn a_panic_fails_only_its_call() {
    let result = check(r#"{"times": -1}"#);
    assert_eq!((result.outcome, result.fatal), (Outcome::Failed, None));
}

#[test]
fn a_long_result_goes_whole_to_a_file() {
    assert_eq!(check(r#"{"times": 16000}"#).output.text, "é".repeat(16_000));
    let text = check(r#"{"times": 16005}"#).output.text;
    let note = text.strip_prefix(&"é".repeat(4_000)).unwrap();
    assert!(note.starts_with("\n[This is the start of 16005 characters. All of it is in results/16005.txt"), "{note}");
}

#[test]
fn arguments_whose_meaning_is_plain_are_accepted() {
    for (arguments, text) in [("", ""), ("null", ""), (r#"{"times": null}"#, ""), (r#""{\"times\": 2}""#, "éé")] {
        let result = check(arguments);
        assert_eq!((result.outcome, result.output.text.as_str()), (Outcome::Done, text), "{arguments}");
    }
}

#[test]
fn oversized_arguments_are_refused() {
    assert!(check(&" ".repeat(1_000_001)).output.text.contains("over the limit"));
}
