//! What the generator writes and serves, under real clients.

mod compiled;
mod custom;
#[cfg(unix)]
mod dev;
mod mock;
pub mod store;
mod trial;
mod upgrades;
