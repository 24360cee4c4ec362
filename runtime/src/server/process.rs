//! The plugin's process: its environment, its signals and its parent.

use std::io;
use std::time::Duration;

pub(super) const PROTOCOL_VERSION: u8 = 6;

pub(super) fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    Some(value.to_string_lossy().into_owned())
}

#[cfg(unix)]
pub(super) fn interrupts() -> io::Result<tokio::signal::unix::Signal> {
    tokio::signal::unix::signal(tokio::signal::unix::SignalKind::interrupt())
}

#[cfg(windows)]
pub(super) fn interrupts() -> io::Result<tokio::signal::windows::CtrlC> {
    tokio::signal::windows::ctrl_c()
}

/// Completes when the client has been killed, so that no process lingers with its credentials.
pub(super) fn parent_exit() -> impl Future<Output = ()> {
    #[cfg(unix)]
    let parent = std::os::unix::process::parent_id;
    #[cfg(not(unix))]
    let parent = || 0;
    let original = parent();
    async move {
        while parent() == original {
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }
}
