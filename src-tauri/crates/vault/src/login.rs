//! A login's secrets as one keyring item, and the checks on what a login is made of.

use std::time::{SystemTime, UNIX_EPOCH};

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use totp_rs::Totp;
use url::Url;

use crate::{Error, Slot};

/// In characters. Windows' keyring holds 2,560 bytes of UTF-16, the seed included.
const LONGEST_PASSWORD: usize = 1_000;
const LONGEST_SEED: usize = 200;

#[derive(Clone)]
pub struct LoginSecrets {
    pub password: SecretString,
    pub seed: Option<Seed>,
}

/// What one-time codes are made from, as an `otpauth:` address.
#[derive(Clone)]
pub struct Seed(SecretString);

/// No message quotes a secret.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum InvalidLogin {
    #[error("the address is not that of a website")]
    Address,
    #[error("the password is empty")]
    NoPassword,
    #[error("the password is over {LONGEST_PASSWORD} characters long, or has a line break in it")]
    Password,
    #[error("the one-time code seed is neither Base32 nor an otpauth://totp address")]
    Seed,
}

#[derive(Serialize, Deserialize)]
struct Item {
    password: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    totp: Option<String>,
}

impl LoginSecrets {
    pub fn read(login: &str) -> Result<Option<Self>, Error> {
        let Some(stored) = Slot::login(login).read()? else { return Ok(None) };
        let Item { password, totp } = serde_json::from_str(stored.expose_secret())
            .map_err(|_| Error::Failed("another program has changed the login's entry".to_owned()))?;
        Ok(Some(Self { password: password.into(), seed: totp.map(|address| Seed(address.into())) }))
    }

    pub fn write(&self, login: &str) -> Result<(), Error> {
        Slot::login(login).write(&serde_json::json!(self.item()).to_string().into())
    }

    fn item(&self) -> Item {
        let totp = self.seed.as_ref().map(|seed| seed.0.expose_secret().to_owned());
        Item { password: self.password.expose_secret().to_owned(), totp }
    }
}

impl PartialEq for LoginSecrets {
    fn eq(&self, other: &Self) -> bool {
        let (own, other) = (self.item(), other.item());
        (own.password, own.totp) == (other.password, other.totp)
    }
}

impl Seed {
    /// Takes Base32 as sites print it, in groups and in either case, or an `otpauth:` address.
    pub fn parse(text: &str) -> Result<Self, InvalidLogin> {
        let mut pairs = vec![("secret".to_owned(), text.to_owned())];
        if let Ok(address) = Url::parse(text.trim()) {
            if (address.scheme(), address.host_str()) != ("otpauth", Some("totp")) {
                return Err(InvalidLogin::Seed);
            }
            pairs = address.query_pairs().map(|(name, value)| (name.to_lowercase(), value.into_owned())).collect();
        }
        // The label and the issuer play no part in a code, and sites often get them wrong.
        pairs.retain(|(name, _)| ["secret", "algorithm", "digits", "period"].contains(&name.as_str()));
        let tidy = |value: &str| value.replace(|c: char| c.is_whitespace() || "-=".contains(c), "").to_uppercase();
        let pairs = pairs.iter().map(|(name, value)| (name, tidy(value)));
        let address = Url::parse_with_params("otpauth://totp/errand", pairs).map_err(|_| InvalidLogin::Seed)?;
        let seed = Self(address.to_string().into());
        seed.generator().filter(|_| address.as_str().len() <= LONGEST_SEED).ok_or(InvalidLogin::Seed)?;
        Ok(seed)
    }

    /// The current code, and for how many more seconds it holds.
    pub fn code(&self) -> Option<(SecretString, u64)> {
        self.code_at(SystemTime::now().duration_since(UNIX_EPOCH).ok()?.as_secs())
    }

    fn code_at(&self, time: u64) -> Option<(SecretString, u64)> {
        let generator = self.generator()?;
        Some((generator.generate(time).to_string().into(), generator.next_step(time) - time))
    }

    /// The Base32 text, which a site's own settings page may show.
    pub fn key(&self) -> Option<SecretString> {
        let address = Url::parse(self.0.expose_secret()).ok()?;
        address.query_pairs().find(|(name, _)| name == "secret").map(|(_, key)| key.into_owned().into())
    }

    /// Many sites use 80-bit keys, which the checked constructor refuses.
    fn generator(&self) -> Option<Totp> {
        let keyed = self.key().is_some_and(|key| key.expose_secret().len() >= 8);
        let totp = Totp::from_url_unchecked(self.0.expose_secret()).ok();
        totp.filter(|totp| keyed && (6..=8).contains(&totp.digits()) && (1..=3600).contains(&totp.step()))
    }
}

/// The origin of an address as a person or a password manager writes it. With no scheme it is https, unless it is
/// plainly on this computer.
pub fn origin_of(address: &str) -> Result<String, InvalidLogin> {
    let address = address.trim();
    let mut url = Url::parse(address).ok();
    if address.split_once("://").is_none_or(|(scheme, _)| scheme.contains(['/', '?', '#'])) {
        let bare = Url::parse(&format!("https://{address}")).ok().filter(|url| url.username().is_empty());
        let host = bare.as_ref().and_then(Url::host_str).unwrap_or_default();
        url = match host {
            "localhost" | "127.0.0.1" | "[::1]" => Url::parse(&format!("http://{address}")).ok(),
            _ if host.ends_with(".localhost") => Url::parse(&format!("http://{address}")).ok(),
            _ if host.contains('.') || address.contains(':') => bare.clone(),
            _ => None,
        };
    }
    let is_site = |url: &Url| matches!(url.scheme(), "http" | "https") && !url.authority().contains(['*', ',']);
    url.filter(is_site).map(|url| url.origin().ascii_serialization()).ok_or(InvalidLogin::Address)
}

/// A password is taken exactly as it is, spaces included.
pub fn check_password(password: &str) -> Result<SecretString, InvalidLogin> {
    match password {
        "" => Err(InvalidLogin::NoPassword),
        _ if password.chars().count() > LONGEST_PASSWORD || password.contains(['\r', '\n']) => {
            Err(InvalidLogin::Password)
        }
        _ => Ok(password.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code(seed: &str, time: u64) -> (String, u64) {
        let (code, left) = Seed::parse(seed).unwrap().code_at(time).unwrap();
        (code.expose_secret().to_owned(), left)
    }

    /// The expected codes are RFC 6238's for the key "12345678901234567890".
    #[test]
    fn a_seed_gives_the_standard_codes_however_it_is_written() {
        assert_eq!(code("gezd gnbv gy3t qojq gezd gnbv gy3t qojq", 59), ("287082".to_owned(), 1));
        let address = "otpauth://totp/A:b?issuer=C&secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ&digits=8&algorithm=sha1";
        assert_eq!(code(address, 1_111_111_109).0, "07081804");
    }

    #[test]
    fn a_seed_that_could_not_work_is_refused() {
        let totp = "otpauth://totp/a?secret=GEZDGNBVGY3TQOJQ";
        let (no_period, too_long) = (format!("{totp}&period=0"), format!("{totp}&digits=30"));
        for seed in ["", "123456", "not a seed!", "steam://GEZDGNBV", "otpauth://hotp/a", &no_period, &too_long] {
            assert_eq!(Seed::parse(seed).err(), Some(InvalidLogin::Seed), "{seed}");
        }
    }

    #[test]
    fn an_address_is_cut_to_its_origin() {
        for (address, origin) in [
            (" shop.example/login?next=http://a ", Some("https://shop.example")),
            ("Shop.example/login", Some("https://shop.example")),
            ("HTTP://shop.example:80/a", Some("http://shop.example")),
            ("https://ada@shop.example:8443", Some("https://shop.example:8443")),
            ("localhost:3000", Some("http://localhost:3000")),
            ("android://abc@com.shop/", None),
            ("*.shop.example", None),
            ("My bank", None),
            ("bank", None),
        ] {
            assert_eq!(origin_of(address).ok().as_deref(), origin, "{address}");
        }
    }
}
