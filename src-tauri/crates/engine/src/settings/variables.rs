//! The services' own variables, such as `OPENAI_API_KEY`. Each counts for its own service and for no other.

use errand_model::Provider;
use errand_protocol::{Error, ModelSettings};

use super::address::Address;
use super::environment::MODEL;
use super::presets::{AZURE_VERSION_VARIABLES, KNOWN, Known};
use super::{Environment, validation};

impl Environment {
    pub(super) fn first_set(&self, names: &[&'static str]) -> Option<&'static str> {
        names.iter().copied().find(|name| self.has(name))
    }

    /// Where the service is. Azure is nowhere until its variable says.
    pub(super) fn address_of(&self, known: &Known) -> Result<Option<Address>, Error> {
        let Some(moved) = self.parse_first(known.address_variables, Address::parse)? else {
            return Ok(Address::parse(known.base_url).ok());
        };
        if known.provider != Provider::Azure {
            return Ok(Some(if known.is_hosted { moved } else { moved.or_path("/v1") }));
        }
        let version = self.parse_first(&AZURE_VERSION_VARIABLES, validation::model_name)?;
        let deployment = self.parse_first(&[&[MODEL], known.model_variables].concat(), validation::model_name)?;
        // A version that is no date, such as "preview", belongs to the newer form, which needs none.
        let dated = version.filter(|version| version.starts_with(|c: char| c.is_ascii_digit()));
        Ok(Some(moved.at_azure(deployment.as_deref(), dated.as_deref())))
    }

    /// The service whose variables are meant for this address.
    pub(super) fn owner_of(&self, address: &Address) -> Option<&'static Known> {
        KNOWN.iter().find(|known| match self.address_of(known) {
            // One key opens all the deployments of a resource, in either form.
            Ok(Some(own)) if known.provider == Provider::Azure => {
                own.url().origin() == address.url().origin() && address.url().path().contains("/openai")
            }
            Ok(Some(own)) => own == *address,
            _ => false,
        })
    }

    /// Fills in a service and a model where neither the settings nor Errand's own variables name them.
    pub(super) fn complete(&self, model: &mut ModelSettings) -> Result<(), Error> {
        if model.base_url.is_empty() {
            let names_model = KNOWN.iter().filter(|known| self.first_set(known.model_variables).is_some());
            let has_key = KNOWN.iter().filter(|known| self.has(MODEL) && self.first_set(known.key_variables).is_some());
            // A model's name is no reason to guess between two accounts.
            let only_key = Some(Vec::from_iter(has_key)).filter(|all| all.len() == 1).unwrap_or_default();
            for known in names_model.chain(only_key) {
                let is_usable = !known.is_hosted || self.first_set(known.key_variables).is_some();
                if is_usable && let Some(address) = self.address_of(known)? {
                    model.base_url = address.as_str().to_owned();
                    break;
                }
            }
        }
        let owner = Address::parse(&model.base_url).ok().and_then(|address| self.owner_of(&address));
        if let Some(known) = owner.filter(|_| model.name.is_empty()) {
            model.name = self.parse_first(known.model_variables, validation::model_name)?.unwrap_or_default();
        }
        Ok(())
    }

    /// The variable that is missing, where a service's others are set.
    pub(super) fn missing_variable(&self) -> Option<&'static str> {
        KNOWN.iter().find_map(|known| {
            let needed = match known.provider {
                Provider::Azure => vec![known.address_variables, known.key_variables, known.model_variables],
                Provider::LmStudio if self.has("LMSTUDIO_BASE_URL") => return known.model_variables.first().copied(),
                _ if known.is_hosted => vec![known.key_variables, known.model_variables],
                _ => return None,
            };
            let (set, unset): (Vec<_>, Vec<_>) = needed.into_iter().partition(|names| self.first_set(names).is_some());
            set.first().and(unset.first()).map(|names| names.first().copied().unwrap_or(MODEL))
        })
    }

    fn parse_first<T>(
        &self,
        names: &[&'static str],
        parse: impl Fn(&str) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.first_set(names).map_or(Ok(None), |name| self.parse(name, parse))
    }
}
