//! The practice shop.

use errand_protocol::*;

use crate::Engine;

#[derive(Default)]
pub(crate) struct Practice {}

impl Engine {
    pub(crate) async fn run_sample(&self) -> Result<ThreadId, Error> {
        let _ = &self.0.practice;
        self.serve_practice_shop_for(&[]).await?;
        Err(Error::new(errand_protocol::ErrorCode::Internal, "This is not built yet.", ""))
    }

    /// Before a routine that works on these sites runs.
    pub(crate) async fn serve_practice_shop_for(&self, _sites: &[String]) -> Result<(), Error> {
        Ok(())
    }
}
