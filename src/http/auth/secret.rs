//! The HS256 secret: the operator's, or one that daybit makes for trying it out on loopback.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use anyhow::Context;
use jsonwebtoken::{DecodingKey, EncodingKey, Header};
use serde_json::{Map, Value};

use super::AuthOptions;
use crate::{
    config::Config,
    domain::{Instant, UserId},
    service::Scope,
};

const FILE_NAME: &str = "jwt-secret";

pub struct Secret(String);

impl Secret {
    pub(super) const MIN_BYTES: usize = 32;

    /// Nothing, if tokens come only from an identity provider.
    pub fn of(config: &Config) -> anyhow::Result<Option<Self>> {
        if config.jwt_secret.is_some() || config.auth.has_provider() {
            return Ok(config.jwt_secret.clone().map(Self));
        }
        let folder = config.secret_folder();
        let path = folder.join(FILE_NAME);
        let secret = read_or_make(&folder, &path).with_context(|| {
            format!("cannot keep a secret in {}; set DAYBIT_JWT_SECRET instead", path.display())
        })?;
        anyhow::ensure!(
            secret.len() >= Self::MIN_BYTES,
            "{} is too short for a secret; delete it to get a new one",
            path.display()
        );
        Ok(Some(Self(secret)))
    }

    pub fn sign(
        &self,
        options: &AuthOptions,
        user: Option<&UserId>,
        scope: Scope,
        expiry: Instant,
    ) -> anyhow::Result<String> {
        let scope = match scope {
            Scope::Plain => None,
            Scope::Read => Some(Scope::READ),
            Scope::Service => Some(Scope::SERVICE),
        };
        let texts = [
            (options.user_claim.as_str(), user.map(UserId::as_str)),
            ("scope", scope),
            ("iss", options.issuer.as_deref()),
            ("aud", options.audience.as_deref()),
        ];
        let mut claims: Map<String, Value> = texts
            .into_iter()
            .filter_map(|(name, text)| Some((name.into(), text?.into())))
            .collect();
        claims.insert("exp".into(), expiry.unix_seconds().into());
        Ok(jsonwebtoken::encode(
            &Header::default(),
            &claims,
            &EncodingKey::from_secret(self.0.as_bytes())?,
        )?)
    }

    pub(super) fn decoding_key(&self) -> jsonwebtoken::errors::Result<DecodingKey> {
        DecodingKey::from_secret(self.0.as_bytes())
    }
}

fn read_or_make(folder: &Path, path: &Path) -> io::Result<String> {
    if !path.exists() {
        crate::store::create_private_folder(folder)?;
        // A temporary file is its owner's alone, and appears under its name whole or not at all.
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(hex::encode(rand::random::<[u8; 32]>()).as_bytes())?;
        file.as_file().sync_all()?;
        match file.persist_noclobber(path) {
            Err(lost) if lost.error.kind() != io::ErrorKind::AlreadyExists => {
                return Err(lost.error);
            }
            _ => {}
        }
    }
    Ok(fs::read_to_string(path)?.trim().to_owned())
}
