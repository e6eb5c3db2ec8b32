//! Routines.
#![allow(dead_code)]

use errand_protocol::*;

use crate::Engine;

impl Engine {
    pub(crate) async fn routines(&self, _: RoutinesRequest) -> Result<RoutinesView, Error> {
        self.forget_batches("").and(self.forget_schedule(""))?;
        Ok(RoutinesView::default())
    }

    pub(crate) fn draft_routine(&self, _: &ThreadId, _: &RoutineChoices) -> Result<RoutineDraft, Error> {
        Err(Error::new(errand_protocol::ErrorCode::Internal, "This is not built yet.", ""))
    }

    /// Its `name` is as saved, whatever letter case it was asked for in. A file with a fault is an error.
    pub(crate) fn routine(&self, _name: &str) -> Result<RoutineInfo, Error> {
        Err(Error::new(errand_protocol::ErrorCode::Internal, "This is not built yet.", ""))
    }

    /// A value for every parameter, as a run today would use it. It names an unknown parameter or a bad date.
    pub(crate) fn routine_values(
        &self,
        _name: &str,
        _values: &Values,
        _today: jiff::civil::Date,
    ) -> Result<Values, Error> {
        Err(Error::new(errand_protocol::ErrorCode::Internal, "This is not built yet.", ""))
    }

    /// Adds or replaces a routine that Errand ships, with these grants.
    pub(crate) fn install_routine(&self, _name: &str, _text: &str, _permits: Vec<Permit>) -> Result<(), Error> {
        Err(Error::new(errand_protocol::ErrorCode::Internal, "This is not built yet.", ""))
    }

    /// `thread` is a new id. An unattended run's browser is released when it ends.
    pub(crate) async fn start_routine(&self, _thread: ThreadId, _: Launch) -> Result<ThreadId, Error> {
        Err(Error::new(errand_protocol::ErrorCode::Internal, "This is not built yet.", ""))
    }

    /// Waits until the run has a status. A question keeps it waiting for as long as its process lives.
    pub(crate) async fn routine_ended(&self, _thread: &ThreadId) -> Result<RoutineRun, Error> {
        Err(Error::new(errand_protocol::ErrorCode::Internal, "This is not built yet.", ""))
    }

    pub(crate) fn routine_runs(&self, name: &str) -> Result<Vec<RoutineRun>, Error> {
        self.0.store.routine_runs(name, 1000)
    }
}
