//! Finds the model services that are ready to use, for the first run. No key is sent and no hosted service contacted.

use std::time::Duration;

use errand_model::Service;
use errand_protocol::{Discovered, Error};

use super::Environment;
use super::address::Address;
use super::presets::{HOSTED, Known, LOCAL};

/// A closed port answers at once, so only a server that hangs takes this long.
const PROBE_TIMEOUT: Duration = Duration::from_secs(3);

pub(super) async fn discover(environment: &Environment) -> Result<Vec<Discovered>, Error> {
    let local = futures::future::try_join_all(LOCAL.iter().map(|known| probe(environment, known))).await?;
    let hosted = HOSTED.iter().filter(|known| environment.has(known.variable)).map(|known| Discovered {
        name: known.name.to_owned(),
        base_url: known.base_url.to_owned(),
        key_variable: Some(known.variable.to_owned()),
        models: Vec::new(),
    });
    Ok(local.into_iter().flatten().chain(hosted).collect())
}

async fn probe(environment: &Environment, known: &Known) -> Result<Option<Discovered>, Error> {
    let address =
        environment.parse(known.variable, Address::parse)?.map_or_else(|| Address::parse(known.base_url), Ok)?;
    let base_url = address.as_str().to_owned();
    let service = Service::new(address.into_url(), None, PROBE_TIMEOUT)?;
    let models = tokio::time::timeout(PROBE_TIMEOUT, service.list_models()).await.ok().and_then(Result::ok);
    Ok(models.map(|models| Discovered { name: known.name.to_owned(), base_url, key_variable: None, models }))
}
