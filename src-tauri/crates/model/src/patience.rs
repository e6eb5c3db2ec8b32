//! How long a service may send nothing. A model on a CPU can take many minutes to read its prompt.

use std::sync::Arc;
use std::time::Duration;

use reqwest::RequestBuilder;

use crate::failure::Failure;

const PULSE_TIMEOUT: Duration = Duration::from_secs(30);
/// A server can go on answering while the model in it hangs.
const LONGEST_SILENCE: Duration = Duration::from_secs(2 * 3_600);

#[derive(Clone)]
pub(crate) struct Patience {
    pub(crate) silence: Duration,
    /// A cheap request. For as long as it succeeds, silence is taken for work.
    pub(crate) pulse: Option<Arc<RequestBuilder>>,
}

impl Patience {
    pub(crate) async fn wait<T>(&self, answer: impl Future<Output = T>) -> Result<T, Failure> {
        tokio::select! {
            biased;
            answer = answer => Ok(answer),
            waited = self.run_out() => Err(Failure::Silent(waited)),
        }
    }

    async fn run_out(&self) -> Duration {
        let mut waited = Duration::ZERO;
        loop {
            tokio::time::sleep(self.silence).await;
            waited += self.silence;
            if waited >= LONGEST_SILENCE || !self.is_alive().await {
                return waited;
            }
        }
    }

    async fn is_alive(&self) -> bool {
        let Some(pulse) = self.pulse.as_ref().and_then(|pulse| pulse.try_clone()) else { return false };
        pulse.timeout(PULSE_TIMEOUT).send().await.is_ok_and(|response| response.status().is_success())
    }
}
