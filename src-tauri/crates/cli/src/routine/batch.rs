//! `errand routine batch`.

use errand_protocol::Error;

use crate::Exit;

#[derive(clap::Args)]
pub(crate) struct Arguments {}

pub(super) async fn run(_: Arguments) -> Result<Exit, Error> {
    Ok(Exit::Failed)
}
