//! Counts requests to stop, so that a test can clean up before it does.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;

pub struct Interrupts {
    count: Arc<AtomicUsize>,
    _listening: tokio::runtime::Runtime,
}

impl Interrupts {
    pub fn catch() -> Result<Self> {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).enable_all().build()?;
        let count = Arc::new(AtomicUsize::new(0));
        let entered = runtime.enter();
        #[cfg(unix)]
        let signals = {
            use tokio::signal::unix::{SignalKind, signal};
            [
                SignalKind::interrupt(),
                SignalKind::terminate(),
                SignalKind::hangup(),
            ]
            .map(signal)
        };
        #[cfg(windows)]
        let signals = [tokio::signal::windows::ctrl_c()];
        for signal in signals {
            let (mut signal, count) = (signal?, count.clone());
            runtime.spawn(async move {
                while signal.recv().await.is_some() {
                    count.fetch_add(1, Ordering::Relaxed);
                }
            });
        }
        drop(entered);
        Ok(Self {
            count,
            _listening: runtime,
        })
    }

    pub fn count(&self) -> usize {
        self.count.load(Ordering::Relaxed)
    }
}
