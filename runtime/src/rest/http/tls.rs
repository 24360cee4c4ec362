//! Whom a connection trusts, and who it says that it is.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
};

use crate::rest::settings::{Settings, invalid};
use crate::{Result, log};

const PEM: &str = "PEM text, or the path of a PEM file";

pub(super) struct Tls {
    crypto: Arc<CryptoProvider>,
    /// Those of `ca_certificate`.
    trusted: Vec<CertificateDer<'static>>,
    identity: Option<Arc<CertifiedKey>>,
}

impl Tls {
    pub fn new(settings: &Settings) -> Result<Self> {
        let crypto = Arc::new(crypto::aws_lc_rs::default_provider());
        let trusted = settings.parsed("ca_certificate", PEM, |text| certificates(&pem(text)?))?;
        Ok(Self {
            trusted: trusted.unwrap_or_default(),
            identity: identity(settings, &crypto)?.map(Arc::new),
            crypto,
        })
    }

    /// Loading the system's certificates is slow, so a client for plain HTTP does without.
    pub fn config(&self, with_system: bool) -> Result<ClientConfig> {
        let verifier = Verifier {
            usual: (with_system.then(|| self.of_system()).flatten()).or_else(|| self.of_trusted()),
            trusted: self.trusted.clone(),
            crypto: self.crypto.clone(),
        };
        let builder = ClientConfig::builder_with_provider(self.crypto.clone())
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        let mut config = match self.identity.clone() {
            Some(key) => builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(key))),
            None => builder.with_no_client_auth(),
        };
        config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
        Ok(config)
    }

    fn of_system(&self) -> Option<Arc<dyn ServerCertVerifier>> {
        let (trusted, crypto) = (self.trusted.clone(), self.crypto.clone());
        match rustls_platform_verifier::Verifier::new_with_extra_roots(trusted, crypto) {
            Ok(verifier) => Some(Arc::new(verifier)),
            Err(error) => {
                log::warn(format_args!(
                    "the system's certificates cannot be used: {error:?}"
                ));
                None
            }
        }
    }

    fn of_trusted(&self) -> Option<Arc<dyn ServerCertVerifier>> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(self.trusted.clone());
        let builder =
            WebPkiServerVerifier::builder_with_provider(roots.into(), self.crypto.clone());
        Some(builder.build().ok()?)
    }
}

/// The usual verification, which refuses a server's certificate that calls itself a CA. The one
/// that `openssl req -x509` makes does, so that alone is forgiven in one that the user trusts.
#[derive(Debug)]
struct Verifier {
    /// Absent if nobody is trusted.
    usual: Option<Arc<dyn ServerCertVerifier>>,
    trusted: Vec<CertificateDer<'static>>,
    crypto: Arc<CryptoProvider>,
}

impl Verifier {
    /// Whether nothing but calling itself a CA is wrong with `certificate`, the name aside. `webpki`
    /// looks at that only after its dates.
    fn is_own_authority(&self, certificate: &CertificateDer<'_>, now: UnixTime) -> bool {
        let algorithms = self.crypto.signature_verification_algorithms.all;
        let usage = webpki::KeyUsage::server_auth();
        self.trusted.contains(certificate)
            && webpki::EndEntityCert::try_from(certificate).is_ok_and(|it| {
                let outcome = it.verify_for_usage(algorithms, &[], &[], now, usage, None, None);
                matches!(outcome, Err(webpki::Error::CaUsedAsEndEntity))
            })
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.is_own_authority(certificate, now) {
            if !is_named_by_subject(certificate, name) {
                verify_server_name(&ParsedCertificate::try_from(certificate)?, name)?;
            }
            return Ok(ServerCertVerified::assertion());
        }
        let usual = self.usual.as_ref().ok_or(CertificateError::UnknownIssuer)?;
        usual.verify_server_cert(certificate, intermediates, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = &self.crypto.signature_verification_algorithms;
        crypto::verify_tls12_signature(message, certificate, signature, algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = &self.crypto.signature_verification_algorithms;
        crypto::verify_tls13_signature(message, certificate, signature, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        (self.crypto.signature_verification_algorithms).supported_schemes()
    }
}

/// Whether a certificate has no alternative names, and `name` as its common name. That is all that
/// `openssl req -x509` gives one unasked.
fn is_named_by_subject(certificate: &CertificateDer<'_>, name: &ServerName<'_>) -> bool {
    // Each is an object identifier in DER.
    const ALTERNATIVE_NAMES: &[u8] = b"\x06\x03\x55\x1d\x11";
    const COMMON_NAME: &[u8] = b"\x06\x03\x55\x04\x03";
    let find = |bytes: &[u8], oid: &[u8]| bytes.windows(oid.len()).position(|it| it == oid);
    let has_name = |subject: &[u8]| {
        let value = &subject[find(subject, COMMON_NAME)? + COMMON_NAME.len()..];
        let [_tag, length, text @ ..] = value else {
            return None;
        };
        Some(
            text.get(..usize::from(*length))?
                .eq_ignore_ascii_case(name.to_str().as_bytes()),
        )
    };
    let parsed = webpki::EndEntityCert::try_from(certificate);
    find(certificate, ALTERNATIVE_NAMES).is_none()
        && parsed.is_ok_and(|it| has_name(it.subject()) == Some(true))
}

/// Either setting may hold both the certificate and the key.
fn identity(settings: &Settings, crypto: &CryptoProvider) -> Result<Option<CertifiedKey>> {
    let certificate = settings.parsed("client_certificate", PEM, pem)?;
    let key = settings.parsed("client_key", PEM, pem)?;
    if certificate.is_none() && key.is_none() {
        return Ok(None);
    }
    let both = [certificate.unwrap_or_default(), key.unwrap_or_default()].join(&b'\n');
    let parts = certificates(&both).zip(PrivateKeyDer::from_pem_slice(&both).ok());
    let identity = parts.and_then(|(chain, key)| CertifiedKey::from_der(chain, key, crypto).ok());
    let expected = "a PEM certificate, with its key in `client_key`";
    (identity.map(Some)).ok_or_else(|| invalid("client_certificate", expected))
}

fn certificates(pem: &[u8]) -> Option<Vec<CertificateDer<'static>>> {
    let all: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(pem).collect();
    all.ok().filter(|all| !all.is_empty())
}

/// A setting's own text if that is PEM, or else the file that it names.
fn pem(text: &str) -> Option<Vec<u8>> {
    let bytes = match text.contains("-----BEGIN") {
        true => text.into(),
        false => std::fs::read(text).ok()?,
    };
    Some(
        bytes
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&bytes)
            .to_vec(),
    )
}
