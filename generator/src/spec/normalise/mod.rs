//! Rewrites Swagger 2.0, OpenAPI 3.1 and 3.2, and common slips in any version, as strict 3.0.
//!
//! Operations come out as trees for `openapiv3`. Schemas go straight to the arena, and leave a
//! `$ref` to their index: `openapiv3` would drop the siblings of a `$ref` and round large bounds.

mod heirs;
mod normaliser;
mod operation;
mod parameter;
mod root;
mod schema;
mod spelling;
mod swagger;
mod tree;
mod types;

pub(super) use normaliser::Normaliser;
pub(super) use root::{root_servers, security_scheme, servers};
pub use spelling::{ENCODING, EXTENSIONS, SPELLING};
