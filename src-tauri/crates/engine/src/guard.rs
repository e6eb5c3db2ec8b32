//! The gate's `Guard` for one run: the settings and permissions as they are now, and the thread's desk.

use std::collections::BTreeSet;
use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{Aftermath, Guard, HandedBack, Message, Model, Prompt, Room, Source};
use errand_policy::{Grants, Rules, site_of};
use errand_protocol::Error;
use errand_tools::browser::{Accounts, PolicyLimits, whole_text};
use tokio::sync::OnceCell;

use crate::Engine;
use crate::desk::Desk;
use crate::sign_ins::Depth;
use crate::surroundings::in_words;

pub(crate) struct DeskGuard {
    engine: Engine,
    desk: Arc<Desk>,
    room: Room,
    judge: OnceCell<Arc<dyn Model>>,
}

impl DeskGuard {
    /// Without a `model`, the one in Settings is the judge.
    pub(crate) fn new(engine: &Engine, desk: &Arc<Desk>, room: Room, model: Option<Arc<dyn Model>>) -> Arc<Self> {
        Arc::new(Self { engine: engine.clone(), desk: desk.clone(), room, judge: OnceCell::new_with(model) })
    }
}

#[async_trait]
impl Guard for DeskGuard {
    fn rules(&self, grants: &Grants) -> Result<Rules, Error> {
        let (store, mut grants) = (&self.engine.0.store, grants.clone());
        store.permissions()?.into_iter().for_each(|(permit, _)| grants.add(permit));
        let settings = store.read_settings()?;
        let mode = self.engine.0.overrides.approve.unwrap_or(settings.approve);
        Ok(Rules { mode, safety: settings.safety, grants, signed_in: self.desk.signed_in_sites() })
    }

    async fn before_action(&self, rules: Rules) {
        let limits = Arc::new(PolicyLimits { rules, redactor: self.desk.redactor().clone() });
        self.desk.context.set_limits(limits.clone());
        self.desk.bring_sign_ins(&limits.rules.grants).await;
    }

    async fn after_action(&self) -> Aftermath {
        self.desk.exchange(Depth::Cookies).await;
        let (signed_in, context) = (self.desk.signed_in_sites(), &self.desk.context);
        // In a profile any frame might be signed in, but counting each advert's would only add questions.
        let shown = if signed_in.anywhere { Vec::from_iter(context.url()) } else { context.frame_urls() };
        let sites: BTreeSet<_> = shown.iter().filter_map(|address| site_of(&address.parse().ok()?)).collect();
        let private_sites = sites.into_iter().filter(|site| signed_in.includes(site)).collect();
        let advice = context.url().and_then(|address| self.engine.site_notes(&address.parse().ok()?, self.room));
        let mut tabs = context.status().borrow().tabs.clone();
        tabs.sort_by_key(|tab| tab.current);
        // An address that holds a secret is not written down, even in part.
        let tabs =
            tabs.into_iter().map(|tab| tab.url).filter(|url| url.starts_with("http") && self.redact(url) == *url);
        Aftermath { private_sites, notes: self.desk.take_notes(), advice: Vec::from_iter(advice), tabs: tabs.collect() }
    }

    fn redact(&self, text: &str) -> String {
        self.desk.redactor().redact(text)
    }

    async fn picture(&self) -> Option<Vec<u8>> {
        self.desk.context.picture_of_examined().await.ok()
    }

    async fn page_text(&self) -> Option<Source> {
        whole_text(&self.desk.context).await
    }

    async fn consult(&self, instructions: &str, question: String) -> Option<String> {
        let model = self.judge.get_or_try_init(|| self.engine.0.configuration.model()).await.ok()?;
        let prompt = Prompt {
            system: instructions.to_owned(),
            messages: vec![Message::User { text: question }],
            tools: Vec::new(),
        };
        model.reply(&prompt, &|_| ()).await.ok().map(|reply| reply.text)
    }

    fn is_taken_over(&self) -> bool {
        self.desk.context.was_taken()
    }

    async fn hand_back(&self) -> HandedBack {
        let view = in_words(self.desk.context.after_hand_back().await);
        HandedBack { site: self.desk.context.url().and_then(|address| site_of(&address.parse().ok()?)), view }
    }
}
