//! What the generator writes and serves, under real clients.

mod compiled;
mod custom;
#[cfg(unix)]
mod dev;
mod store;
mod upgrades;
