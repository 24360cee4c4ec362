//! The shop can ask for an HMAC of each request, which OpenAPI has no way to say.

use std::time::SystemTime;

use aws_lc_rs::hmac;
use tfgen_runtime::rest::{Outgoing, Signer};
use tfgen_runtime::{Result, async_trait};

pub struct Signature;

#[async_trait]
impl Signer for Signature {
    async fn sign(&self, request: &mut Outgoing<'_>) -> Result<()> {
        // `tfgen.yaml` adds this setting.
        let Some(key) = request.setting("signing_key") else {
            return Ok(());
        };
        let key = hmac::Key::new(hmac::HMAC_SHA256, key.as_bytes());
        let time = SystemTime::UNIX_EPOCH.elapsed()?.as_millis().to_string();
        let lines = [
            request.method(),
            request.host(),
            request.path(),
            request.query(),
            &time,
            "",
        ];
        let tag = hmac::sign(
            &key,
            &[lines.join("\n").as_bytes(), request.body()].concat(),
        );
        let hex = String::from_iter(tag.as_ref().iter().map(|byte| format!("{byte:02x}")));
        request.set_header("X-Time", &time)?;
        request.set_header("X-Signature", &hex)
    }
}
