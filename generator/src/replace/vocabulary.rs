//! The words by which an earlier provider's names are understood.

/// The other names that providers give to our settings.
pub const SETTING_NAMES: [(&str, &str); 6] = [
    (
        "endpoint",
        "address host hostname server url base_url api_url server_url api_endpoint endpoint_url api_host",
    ),
    (
        "ca_certificate",
        "ca_cert ca_cert_file ca_file cacert_file cluster_ca_certificate",
    ),
    ("client_certificate", "client_cert client_cert_file"),
    ("proxy", "proxy_url"),
    ("max_retries", "retries retry_max"),
    ("username", "user"),
];
/// The same for the one credential that is a single secret.
pub const CREDENTIAL_NAMES: &str =
    "token api_key apikey api_token access_token auth_token bearer_token bearer_auth api_key_auth";
/// The words of a name that says where objects are, or whose.
pub const PLACES: &str = "namespace region zone location project org organization tenant account workspace \
    environment realm cluster context config profile backend mount host url endpoint address";
/// Free text, for which providers have no default.
pub const PROSE: &str = "description comment notes";
/// A name with a word of each keeps an object from being deleted.
pub const PROTECTION: &str = "skip prevent protect protection protected retain keep preserve";
pub const DELETION: &str = "destroy delete deletion removal termination protected";
/// What objects of any kind have.
pub const COMMON_ATTRIBUTES: &str = "name display_name title description comment enabled tags labels \
    created_at updated_at status";
