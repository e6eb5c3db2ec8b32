//! `errand routine sample` and `errand routine shop`.

use std::time::Duration;

use errand_engine::{Engine, Environment};
use errand_protocol::{Command, Error, Response};

use crate::report::{Format, Report};
use crate::{Exit, follow, internal, output, signals};

/// How soon it takes over from another Errand process that served the shop and has ended.
const TAKEOVER: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Print one JSON event a line.
    #[arg(long)]
    json: bool,
}

pub(super) async fn sample(Arguments { json }: Arguments) -> Result<Exit, Error> {
    let (termination, engine) = (signals::termination()?, Engine::open(Environment::from_process())?);
    let events = engine.subscribe();
    let Response::RunSample(thread) = engine.execute(Command::RunSample {}).await? else {
        return Err(internal(&"the engine named no thread"));
    };
    let format = if json { Format::Json } else { Format::Words };
    Ok(follow::to_end(&engine, events, Report::start(engine.clone(), thread, &[], format), termination).await)
}

pub(super) async fn serve() -> Result<Exit, Error> {
    let (termination, engine) = (signals::termination()?, Engine::open(Environment::from_process())?);
    let ending = tokio::select! {
        () = termination => Ok(Exit::Done),
        failure = keep_serving(&engine) => failure,
    };
    engine.shutdown().await;
    ending
}

async fn keep_serving(engine: &Engine) -> Result<Exit, Error> {
    let mut shown = None;
    loop {
        let shop = engine.serve_practice_shop().await?;
        if shown.as_ref() != Some(&shop) {
            output::result(&format!(
                "Address   {}\nEmail     {}\nPassword  {}",
                shop.origin, shop.username, shop.password
            ));
            output::progress("The practice shop is open. Press Ctrl+C to close it.");
            shown = Some(shop);
        }
        tokio::time::sleep(TAKEOVER).await;
    }
}
