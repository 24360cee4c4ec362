//! The engine's only way to the outside, which a test can replace. Its waits go by tokio's clock,
//! which a test can pause.

use std::time::SystemTime;

use async_trait::async_trait;
use reqwest::header::HeaderMap;

use super::Failure;

#[async_trait]
pub(crate) trait Transport: Send + Sync {
    /// Sends a request once, as it is, and reads the whole answer.
    async fn send(&self, request: reqwest::Request) -> Result<Received, Failure>;

    /// The time of day.
    fn now(&self) -> SystemTime;
}

/// An answer as it came.
pub(crate) struct Received {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}
