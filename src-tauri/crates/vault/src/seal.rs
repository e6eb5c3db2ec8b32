//! Encrypts what is too large for the keyring, under a key that is kept there.

use aws_lc_rs::aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use secrecy::ExposeSecret;

use crate::{Error, Slot};

pub struct SealingKey(RandomizedNonceKey);

impl SealingKey {
    /// Makes the key if the slot is empty.
    pub fn from_keyring(slot: &Slot) -> Result<Self, Error> {
        let unusable = || Error::Failed("the key for sign-ins is unusable".to_owned());
        if slot.read()?.is_none() {
            let mut fresh = [0; 32];
            aws_lc_rs::rand::fill(&mut fresh).map_err(|_| unusable())?;
            slot.write(&BASE64_STANDARD.encode(fresh).into())?;
        }
        let bytes = slot.read()?.and_then(|stored| BASE64_STANDARD.decode(stored.expose_secret()).ok());
        bytes.and_then(|bytes| RandomizedNonceKey::new(&AES_256_GCM, &bytes).ok()).map(Self).ok_or_else(unusable)
    }

    /// The result opens only under the same `label`, so one site's sign-in cannot be passed off as another's.
    pub fn seal(&self, label: &str, mut plain: Vec<u8>) -> Option<Vec<u8>> {
        let nonce = self.0.seal_in_place_append_tag(Aad::from(label), &mut plain).ok()?;
        Some([&nonce.as_ref()[..], &plain].concat())
    }

    /// `None` if it was altered, or sealed under another key or label.
    pub fn open(&self, label: &str, sealed: &[u8]) -> Option<Vec<u8>> {
        let (nonce, body) = sealed.split_first_chunk::<NONCE_LEN>()?;
        let mut body = body.to_vec();
        Some(self.0.open_in_place(Nonce::from(nonce), Aad::from(label), &mut body).ok()?.to_vec())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_key_and_label_open_an_unaltered_seal() {
        let key = |byte| SealingKey(RandomizedNonceKey::new(&AES_256_GCM, &[byte; 32]).unwrap());
        let sealed = key(1).seal("shop", b"cookie".to_vec()).unwrap();
        assert_eq!(key(1).open("shop", &sealed).unwrap(), b"cookie");
        assert_eq!((key(2).open("shop", &sealed), key(1).open("bank", &sealed)), (None, None));
        assert_eq!((key(1).open("shop", &sealed[1..]), key(1).open("shop", &[])), (None, None));
    }
}
