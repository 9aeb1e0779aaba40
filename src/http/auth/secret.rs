//! The HS256 secret: the operator's, or one that daybit makes for trying it out on loopback.

use std::{
    env, fs,
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, bail, ensure};
use jsonwebtoken::{DecodingKey, EncodingKey, Header};

use super::{AuthOptions, claims::Claims, scopes};
use crate::{
    domain::{Instant, UserId},
    service::Scope,
};

const FILE_NAME: &str = "jwt-secret";

pub struct Secret(String);

impl Secret {
    pub(super) const MIN_BYTES: usize = 32;

    /// The text of `DAYBIT_JWT_SECRET`, or of the file that `DAYBIT_JWT_SECRET_FILE` names.
    pub fn stated_in_environment() -> anyhow::Result<Option<String>> {
        match (env::var_os("DAYBIT_JWT_SECRET"), env::var_os("DAYBIT_JWT_SECRET_FILE")) {
            (None, None) => Ok(None),
            (Some(_), Some(_)) => {
                bail!("set DAYBIT_JWT_SECRET or DAYBIT_JWT_SECRET_FILE, and not both")
            }
            (Some(text), None) => {
                text.into_string().ok().context("DAYBIT_JWT_SECRET must be UTF-8 text").map(Some)
            }
            (None, Some(path)) => {
                Ok(Some(Self::read(path.as_ref()).context("DAYBIT_JWT_SECRET_FILE")?.0))
            }
        }
    }

    /// A server's secret: the stated one, or else one that it keeps in `folder`. Nothing, if
    /// tokens come only from an identity provider.
    pub fn find_or_make(
        stated: Option<&str>,
        options: &AuthOptions,
        folder: &Path,
    ) -> anyhow::Result<Option<Self>> {
        if stated.is_none() && options.has_provider() {
            return Ok(None);
        }
        let path = folder.join(FILE_NAME);
        if stated.is_none() && !path.exists() {
            make(folder, &path).with_context(|| {
                format!("cannot keep a secret in {}; set DAYBIT_JWT_SECRET instead", path.display())
            })?;
        }
        Self::find(stated, options, folder).map(Some)
    }

    /// The secret that a server with these settings has. A new one would sign useless tokens.
    pub fn find(
        stated: Option<&str>,
        options: &AuthOptions,
        folder: &Path,
    ) -> anyhow::Result<Self> {
        if let Some(text) = stated {
            return Ok(Self(text.to_owned()));
        }
        ensure!(
            !options.has_provider(),
            "tokens come from auth.jwks_url; to sign one here too, set DAYBIT_JWT_SECRET"
        );
        let path = folder.join(FILE_NAME);
        ensure!(
            path.exists(),
            "there is no secret at {}; set DAYBIT_JWT_SECRET as the server has it or, if the server made its own, run this in the server's folder with its --store",
            path.display()
        );
        Self::read(&path)
    }

    fn read(path: &Path) -> anyhow::Result<Self> {
        let text =
            fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        // Editors and `echo` end a file with a line break, which is no part of the secret.
        let secret = text.trim_end_matches(['\r', '\n']);
        ensure!(
            secret.len() >= Self::MIN_BYTES,
            "{} is too short for a secret, which must be 32 bytes or more",
            path.display()
        );
        Ok(Self(secret.to_owned()))
    }

    pub fn sign(
        &self,
        options: &AuthOptions,
        user: Option<&UserId>,
        scope: Scope,
        expiry: Instant,
    ) -> anyhow::Result<String> {
        let mut claims = Claims::new();
        if let Some(user) = user {
            claims.insert(options.user_claim.clone(), user.as_str().into());
        }
        if let Some(issuer) = &options.issuer {
            claims.insert("iss".into(), issuer.as_str().into());
        }
        if let Some(audience) = options.audience.first() {
            claims.insert(options.audience_claim.clone(), audience.as_str().into());
        }
        scopes::write(&mut claims, scope, options);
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

fn make(folder: &Path, path: &Path) -> io::Result<()> {
    crate::store::create_private_folder(folder)?;
    // A temporary file is its owner's alone, and appears under its name whole or not at all.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(hex::encode(rand::random::<[u8; 32]>()).as_bytes())?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        Err(lost) if lost.error.kind() != io::ErrorKind::AlreadyExists => Err(lost.error),
        _ => Ok(()),
    }
}
