use reqwest::Url;
use serde::{
    Deserialize,
    de::{IntoDeserializer, value},
};

use super::{
    Endpoint,
    secrets::{self, Secrets},
};
use crate::{
    domain::{EventKind, quoted},
    service::{Consumer, ConsumerSettings},
};

/// One of the file's `[[webhooks]]`. All is read as text, so that a fault can name its webhook. No
/// fault quotes the URL, which may hold a password or a token.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WebhookOptions {
    pub name: String,
    url: String,
    pub secret_env: String,
    kinds: Option<Vec<String>>,
    /// The value of `secret_env`.
    #[serde(skip)]
    pub secret: Option<String>,
}

impl WebhookOptions {
    /// But for those of their secrets, which only a command that sends has need of.
    pub fn faults(all: &[Self]) -> Vec<String> {
        let mut faults = Vec::new();
        for (index, webhook) in all.iter().enumerate() {
            let mut causes = Vec::new();
            causes.extend(Consumer::check_name(&webhook.name).err().map(|invalid| invalid.0));
            if all[..index].iter().any(|earlier| earlier.name == webhook.name) {
                causes.push("another webhook has the same name".into());
            }
            causes.extend(webhook.url().err());
            causes.extend(webhook.settings().err());
            causes.extend(webhook.variable().err());
            faults.extend(causes.iter().map(|cause| webhook.fault(cause)));
        }
        faults
    }

    pub fn endpoint(&self) -> Result<Endpoint, String> {
        let endpoint =
            || Endpoint::new(self.name.clone(), self.settings()?, self.url()?, self.secrets()?);
        endpoint().map_err(|cause| self.fault(&cause))
    }

    pub fn fault(&self, cause: &str) -> String {
        format!("webhook {}: {cause}", quoted(&self.name))
    }

    fn url(&self) -> Result<Url, String> {
        match Url::parse(&self.url) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
            Ok(_) => Err("url must start with https:// or http://".into()),
            Err(cause) => Err(format!("url is not a valid URL: {cause}")),
        }
    }

    fn settings(&self) -> Result<ConsumerSettings, String> {
        let kind = |name: &String| {
            EventKind::deserialize(name.as_str().into_deserializer())
                .map_err(|cause: value::Error| format!("kinds: {cause}"))
        };
        let kinds = self.kinds.as_ref().map(|names| names.iter().map(kind).collect());
        ConsumerSettings::new(kinds.transpose()?, true).map_err(|invalid| invalid.0)
    }

    /// What is not plainly a variable's name may be the secret itself, and so is never quoted.
    fn variable(&self) -> Result<&str, String> {
        let name = self.secret_env.as_str();
        let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if name.is_empty() || !is_word || name.starts_with(secrets::PREFIX) {
            return Err("secret_env must name the environment variable that has its secret".into());
        }
        Ok(name)
    }

    fn secrets(&self) -> Result<Secrets, String> {
        let variable = self.variable()?;
        let Some(text) = &self.secret else {
            return Err(format!(
                "{variable} is not set; make a secret with: echo whsec_$(openssl rand -base64 32)"
            ));
        };
        Secrets::parse(text).map_err(|cause| format!("{variable} {cause}"))
    }
}
