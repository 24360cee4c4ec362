//! What the generator writes and serves, under real clients.

mod acceptance;
mod compiled;
mod custom;
#[cfg(unix)]
mod dev;
mod mock;
mod released;
mod sparing;
mod takeover;
mod upgrades;
