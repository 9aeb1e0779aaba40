use aws_lc_rs::hmac;
use base64::{Engine, engine::general_purpose::STANDARD};

pub const PREFIX: &str = "whsec_";

/// One key, or two during a rotation.
pub struct Secrets(Vec<hmac::Key>);

impl Secrets {
    /// The error follows the variable's name, and quotes nothing.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let key = |secret: &str| {
            let bytes = STANDARD.decode(secret.strip_prefix(PREFIX)?).ok()?;
            (24..=64).contains(&bytes.len()).then(|| hmac::Key::new(hmac::HMAC_SHA256, &bytes))
        };
        match text.split_whitespace().map(key).collect::<Option<Vec<_>>>() {
            Some(keys) if (1..=2).contains(&keys.len()) => Ok(Self(keys)),
            _ => Err(
                "must be whsec_ and the base64 of 24 to 64 bytes, or two of those with a space between",
            ),
        }
    }

    /// The `webhook-signature` header.
    pub fn sign(&self, id: &str, timestamp: i64, body: &str) -> String {
        let signed = format!("{id}.{timestamp}.{body}");
        let signature = |key| format!("v1,{}", STANDARD.encode(hmac::sign(key, signed.as_bytes())));
        self.0.iter().map(signature).collect::<Vec<_>>().join(" ")
    }
}
