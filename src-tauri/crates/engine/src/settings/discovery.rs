//! Finds the model services that are ready to use. No hosted service is contacted.

use std::time::Duration;

use errand_model::Service;
use errand_protocol::{Discovered, Error};

use super::presets::{KNOWN, Known};
use super::{Environment, validation};

/// A closed port answers at once, so only a server that hangs takes this long.
const PROBE_TIMEOUT: Duration = Duration::from_secs(3);

pub(super) async fn discover(environment: &Environment) -> Result<Vec<Discovered>, Error> {
    let (hosted, local): (Vec<_>, Vec<_>) = KNOWN.iter().partition(|known| known.is_hosted);
    let local = futures::future::try_join_all(local.into_iter().map(|known| probe(environment, known))).await?;
    let hosted = hosted.into_iter().filter_map(|known| {
        Some(Discovered {
            name: known.name.to_owned(),
            key_variable: Some(environment.first_set(known.key_variables)?.to_owned()),
            base_url: environment.address_of(known).ok()??.as_str().to_owned(),
            models: Vec::new(),
        })
    });
    Ok(local.into_iter().flatten().chain(hosted).collect())
}

async fn probe(environment: &Environment, known: &Known) -> Result<Option<Discovered>, Error> {
    let Some(address) = environment.address_of(known)? else { return Ok(None) };
    let key =
        environment.first_set(known.key_variables).map_or(Ok(None), |name| environment.parse(name, validation::key))?;
    let models = Service::new(address.url().clone(), key, PROBE_TIMEOUT)?.list_models().await.ok();
    let base_url = address.as_str().to_owned();
    Ok(models.map(|models| Discovered { name: known.name.to_owned(), base_url, key_variable: None, models }))
}
