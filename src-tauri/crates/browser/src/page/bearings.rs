//! Describes elements so that they can be found on another day, and lists the ones that a description might mean.
//!
//! The shapes are those of `bearings.js` and `survey.js`. Choosing among them is the caller's business.

use futures::future::join_all;
use serde_json::{Value, json};

use crate::refs::Place;
use crate::turn::{Need, Turn};
use crate::{Context, Result};

impl Context {
    /// Counts a target among those that `bearings` describes, for an action that examines none.
    pub async fn single_out(&self, target: &str) -> Result<()> {
        let mut turn = self.turn(Need::Page).await?;
        let element = turn.element(target).await?;
        turn.memory.examined.targets.push((target.to_owned(), element));
        Ok(())
    }

    /// Asks about the elements that were last examined. The page answers before it hears of the action, so the
    /// answers can be awaited after that and cost it no round trip.
    pub async fn bearings(&self) -> impl Future<Output = Vec<(String, Value)>> + Send + use<> {
        let mut targets = std::mem::take(&mut self.0.memory.lock().await.examined.targets);
        targets.dedup_by(|a, b| a.0 == b.0);
        let asked = targets.into_iter().filter_map(|(target, element)| {
            let world = self.0.read(|state| state.current()?.frames.get(&element.frame)?.world.clone())?;
            let answer = world.call::<Value>("bearings", json!([element.local]));
            Some(async move { Some((target, answer.await.ok()?)) })
        });
        let answers = join_all(asked.collect::<Vec<_>>());
        async { answers.await.into_iter().flatten().collect() }
    }

    /// What a function of `survey.js` finds in each frame. Every `ref` in it is one that actions take.
    pub async fn survey(&self, function: &str, request: Value) -> Result<Vec<Value>> {
        let mut turn = self.turn(Need::Page).await?;
        let mut found = Vec::new();
        for frame in [vec![turn.tab.clone()], turn.child_frames()?].concat() {
            match turn.survey(&frame, function, &request).await {
                Ok(more) => found.extend(more),
                Err(error) if frame == turn.tab => return Err(error),
                Err(_) => {}
            }
        }
        Ok(found)
    }
}

impl Turn<'_> {
    async fn survey(&mut self, frame: &str, function: &str, request: &Value) -> Result<Vec<Value>> {
        let document = self.frame(frame)?.document;
        let mut found: Vec<Value> = self.call(frame, function, json!([request])).await?;
        for reference in found.iter_mut().filter_map(|item| item.get_mut("ref")) {
            if let Some(local) = reference.as_u64() {
                let number = self.memory.refs.number(Place { frame: frame.to_owned(), document, local });
                *reference = format!("e{number}").into();
            }
        }
        Ok(found)
    }
}
