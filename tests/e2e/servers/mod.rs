//! Providers generated from the descriptions that real servers serve, compiled, against those servers.
//!
//! `examples/servers/NAME` has each one's configuration, and `NAME.yaml` here what to expect of it.

mod airflow;
mod gitea;
mod life;
mod powerdns;
mod server;
mod vault;
