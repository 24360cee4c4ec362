//! Compiled providers against the real servers whose descriptions they were generated from.
//!
//! `examples/servers/NAME` has each one's configuration, and `NAME.yaml` here what to expect of it.

mod airflow;
mod gitea;
mod kubernetes;
mod life;
mod powerdns;
mod server;
mod takeover;
mod vault;
