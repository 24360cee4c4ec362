//! Digests, and bytes in hexadecimal. TLS has the library already, so users compile nothing more.

use aws_lc_rs::digest::{Digest, SHA1_FOR_LEGACY_USE_ONLY, SHA256, SHA384, SHA512, digest};

pub(super) fn sha256(bytes: &[u8]) -> Digest {
    digest(&SHA256, bytes)
}

/// Those that a server may keep of a secret.
pub(super) fn usual_digests(bytes: &[u8]) -> [Digest; 4] {
    [&SHA1_FOR_LEGACY_USE_ONLY, &SHA256, &SHA384, &SHA512].map(|it| digest(it, bytes))
}

pub(super) fn in_hex(bytes: impl AsRef<[u8]>) -> String {
    let bytes = bytes.as_ref().iter();
    bytes.map(|byte| format!("{byte:02x}")).collect()
}
