//! Serving a provider that the client did not start: for a debugger, a test or another program.

use std::io::{self, Write};
use std::sync::Arc;

use serde_json::json;
use tokio::task::JoinHandle;

use super::grpc;
use super::listener::Listener;
use super::process::{PROTOCOL_VERSION, interrupts};
use super::session::Session;
use crate::framework::Provider;
use crate::lifecycle::Catalog;

/// A provider served from the current process, until this is dropped.
///
/// A client attaches through `TF_REATTACH_PROVIDERS`, with no installation and no TLS. On Unix only
/// the current user can reach the socket; on Windows any local process can reach the port.
/// Each connection is configured on its own, so aliases and successive runs stay apart.
///
/// ```
/// # use tfgen_runtime::*;
/// # struct Acme;
/// # #[async_trait]
/// # impl Provider for Acme {
/// #     type Client = ();
/// #     fn register(&self, _: &mut Registry<()>) {}
/// #     async fn configure(&self, _: &Context<()>, _: Value) -> Result<()> { Ok(()) }
/// # }
/// let runtime = tokio::runtime::Runtime::new()?;
/// let server = runtime.block_on(Server::start(Acme))?;
///
/// let mut terraform = std::process::Command::new("terraform");
/// terraform.env("TF_REATTACH_PROVIDERS", server.reattach_json("example.com/acme/acme"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Server {
    pub(super) listener: Arc<Listener>,
    task: JoinHandle<()>,
}

impl Server {
    /// Starts listening, on the current Tokio runtime.
    pub async fn start(provider: impl Provider) -> io::Result<Self> {
        let catalog = Arc::new(Catalog::new(provider));
        let listener = Arc::new(Listener::bind().await?);
        Ok(Self {
            listener: listener.clone(),
            task: tokio::spawn(async move {
                let session = || Arc::new(Session::new(catalog.clone())) as _;
                grpc::accept(&listener, None, session, Arc::default()).await;
            }),
        })
    }

    /// The value of `TF_REATTACH_PROVIDERS` that makes a client use this server for `source`.
    pub fn reattach_json(&self, source: &str) -> String {
        let (network, address) = self.listener.address();
        let server = json!({
            "Protocol": "grpc",
            "ProtocolVersion": PROTOCOL_VERSION,
            "Pid": std::process::id(),
            // Without this the client assumes protocol 5, and kills the process when it is done.
            "Test": true,
            "Addr": {"Network": network, "String": address},
        });
        json!({ source: server }).to_string()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.task.abort();
        // The process may exit before the task has let go of the listener.
        self.listener.remove();
    }
}

/// Prints how to attach, and serves until Ctrl-C.
pub(super) async fn debug(source: &str, provider: impl Provider) -> io::Result<()> {
    let mut interrupts = interrupts()?;
    let server = Server::start(provider).await?;
    let setting = server.reattach_json(source).replace('\'', r"\u0027");
    writeln!(
        io::stderr(),
        "The provider is running. Set this for the client, and stop with Ctrl-C:"
    )?;
    writeln!(io::stdout(), "TF_REATTACH_PROVIDERS='{setting}'")?;
    interrupts.recv().await;
    Ok(())
}
