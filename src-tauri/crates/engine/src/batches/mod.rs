//! Batches.

use errand_protocol::*;

use crate::Engine;

impl Engine {
    pub(crate) async fn batch(&self, _: BatchRequest) -> Result<Batch, Error> {
        Err(Error::new(errand_protocol::ErrorCode::Internal, "This is not built yet.", ""))
    }

    pub(crate) fn batches(&self, _name: &str) -> Result<Vec<Batch>, Error> {
        Ok(Vec::new())
    }

    /// For a routine that is being removed.
    pub(crate) fn forget_batches(&self, _name: &str) -> Result<(), Error> {
        Ok(())
    }
}
