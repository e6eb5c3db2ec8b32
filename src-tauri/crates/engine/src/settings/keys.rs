//! Which key goes to which endpoint. The settings record where each key is, so the keyring is opened only for
//! an endpoint that has one there.

use errand_protocol::{Error, ErrorCode, KeySource, ModelSettings, SavedKey};
use errand_vault::Slot;
use secrecy::SecretString;

use super::address::Address;
use super::environment::API_KEY;
use super::{Environment, invalid, validation};

pub(super) enum Key {
    AtHand(SecretString),
    InKeyring(Slot),
}

impl Key {
    pub(super) fn find(
        environment: &Environment,
        in_force: &ModelSettings,
        address: &Address,
        source: KeySource,
    ) -> Result<Option<Self>, Error> {
        let key = match source {
            KeySource::Current => return Self::current(environment, in_force, address),
            KeySource::None => return Ok(None),
            KeySource::Typed { key } => validation::key(&key)?,
            KeySource::Environment { variable } => from_variable(environment, &variable, address)?,
        };
        Ok(Some(Self::AtHand(key)))
    }

    fn current(environment: &Environment, in_force: &ModelSettings, address: &Address) -> Result<Option<Self>, Error> {
        // Before the first run is done, the endpoint being tried is the one that will be in force.
        let is_in_force = in_force.base_url == address.as_str() || in_force.base_url.is_empty();
        let key = match in_force.keys.get(address.as_str()) {
            _ if is_in_force && environment.has(API_KEY) => environment.parse(API_KEY, validation::key)?,
            Some(SavedKey::Keyring) => return Ok(Some(Self::InKeyring(Slot::model_key(address.as_str())))),
            Some(SavedKey::Environment { variable }) => Some(from_variable(environment, variable, address)?),
            None => match environment.owner_of(address).and_then(|known| environment.first_set(known.key_variables)) {
                Some(variable) => environment.parse(variable, validation::key)?,
                None => None,
            },
        };
        Ok(key.map(Self::AtHand))
    }

    pub(super) async fn read(self) -> Result<SecretString, Error> {
        match self {
            Self::AtHand(key) => Ok(key),
            Self::InKeyring(slot) => in_keyring(move || slot.read()).await?.ok_or_else(|| {
                let cause = "The API key for this model service is no longer in the keyring.";
                Error::new(ErrorCode::ModelAuth, cause, "Enter it again in Settings.")
            }),
        }
    }
}

/// Makes `source` the key of the endpoint in `model`, and records there where it is.
pub(super) async fn save(environment: &Environment, model: &mut ModelSettings, source: KeySource) -> Result<(), Error> {
    if source == KeySource::Current || (source == KeySource::None && model.base_url.is_empty()) {
        return Ok(());
    }
    let address = Address::parse(&model.base_url)?;
    let slot = Slot::model_key(address.as_str());
    let was_in_keyring = model.keys.remove(address.as_str()) == Some(SavedKey::Keyring);
    let place = match source {
        KeySource::Typed { key } => {
            let key = validation::key(&key)?;
            in_keyring(move || slot.write(&key)).await?;
            SavedKey::Keyring
        }
        KeySource::Environment { variable } => {
            from_variable(environment, &variable, &address)?;
            if was_in_keyring {
                // This is the way out for someone whose keyring is gone, so its failure must not stand in the way.
                in_keyring(move || slot.clear()).await.ok();
            }
            SavedKey::Environment { variable }
        }
        _ if was_in_keyring => return in_keyring(move || slot.clear()).await,
        _ => return Ok(()),
    };
    model.keys.insert(address.as_str().to_owned(), place);
    Ok(())
}

fn from_variable(environment: &Environment, variable: &str, address: &Address) -> Result<SecretString, Error> {
    if environment.owner_of(address).is_none_or(|known| !known.key_variables.contains(&variable)) {
        return Err(invalid(
            format!("That environment variable does not hold a key for {}.", address.as_str()),
            "Enter this service's own key.",
        ));
    }
    environment.parse(variable, validation::key)?.ok_or_else(|| {
        Error::new(
            ErrorCode::ModelAuth,
            format!("The API key comes from {variable}, which is not set."),
            format!("Start Errand with {variable} set, or enter the key in Settings."),
        )
    })
}

pub(super) async fn in_keyring<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, errand_vault::Error> + Send + 'static,
) -> Result<T, Error> {
    crate::keyring::keeping("API keys", work).await.map_err(|error| Error {
        next_step: format!("{} Or start Errand with the key in {API_KEY}.", error.next_step),
        ..error
    })
}
