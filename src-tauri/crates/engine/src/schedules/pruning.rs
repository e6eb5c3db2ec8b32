//! Deleting the old threads of unattended runs. Each run's record, with what it read, stays.

use std::path::Path;

use errand_protocol::{Error, RunStatus, Trigger};

use crate::Engine;

/// For each routine, of its schedule and again of its batches.
const KEPT_THREADS: u32 = 50;

impl Engine {
    pub(crate) async fn prune_threads(&self, name: &str, trigger: Trigger) -> Result<(), Error> {
        let store = &self.0.store;
        let repair = self.routine(name).ok().and_then(|routine| routine.repair).map(|repair| repair.thread);
        for run in store.spent_runs(name, trigger, KEPT_THREADS)? {
            let folder = store.folder(&run.thread);
            let real_folder = folder.canonicalize().unwrap_or_else(|_| folder.clone());
            let is_within =
                |file: &String| [&folder, &real_folder].iter().any(|root| Path::new(file).starts_with(root));
            let needs_a_look =
                run.status != Some(RunStatus::Done) && (trigger == Trigger::Batch || run.result.deeds > 0);
            if self.0.closing.is_cancelled() {
                break;
            } else if !run.result.files.iter().any(is_within) && !needs_a_look && repair.as_ref() != Some(&run.thread) {
                self.delete(&run.thread).await?;
            }
        }
        Ok(())
    }
}
