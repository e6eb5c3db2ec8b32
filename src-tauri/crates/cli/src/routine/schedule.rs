//! `errand routine schedule`.

use errand_protocol::Error;

use crate::Exit;

#[derive(clap::Args)]
pub(crate) struct Arguments {}

pub(super) async fn set(_: Arguments) -> Result<Exit, Error> {
    Ok(Exit::Failed)
}

pub(super) async fn serve() -> Result<Exit, Error> {
    Ok(Exit::Failed)
}
