//! What the end-to-end tests share: real tools, and a folder in which to run a client.

pub mod api;
mod client;
mod crates;
mod run;
mod tools;
mod workspace;

pub use client::Client;
pub use crates::{build, build_member, repository, share_runtime, tfgen, tfgen_binary};
pub use run::{Run, exits};
pub use tools::{conda_tool, skip, tools_dir, with_install_lock};
pub use workspace::Workspace;

/// Those of the property tests: `TFGEN_SEEDS`, as in `5..50`, or else two.
pub fn seeds() -> std::ops::Range<u64> {
    let range = std::env::var("TFGEN_SEEDS").unwrap_or("0..2".into());
    let (first, end) = range.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}
