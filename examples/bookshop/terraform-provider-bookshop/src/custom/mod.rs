//! Your own code. tfgen never rewrites this folder.

mod book;
mod poster;
mod signature;

use tfgen_runtime::rest::RestProvider;

use crate::generated::resources;

/// Adds hooks and hand-written types to the generated provider.
pub fn extend(provider: RestProvider) -> RestProvider {
    provider
        .hooks(resources::book::NAME, book::Book)
        .signer(signature::Signature)
        .custom(|registry| {
            registry.resource("bookshop_poster", || poster::Poster);
        })
}
