//! Schedules.

use errand_protocol::*;

use crate::Engine;

#[derive(Default)]
pub(crate) struct Clock {}

impl Engine {
    /// Fires this home's schedules until the engine shuts down.
    pub fn keep_schedules(&self) {
        let _ = &self.0.clock;
    }

    pub(crate) fn schedules(&self, _: SchedulesRequest) -> Result<SchedulesView, Error> {
        Ok(SchedulesView::default())
    }

    /// For a routine that is being removed.
    pub(crate) fn forget_schedule(&self, _name: &str) -> Result<(), Error> {
        Ok(())
    }
}
