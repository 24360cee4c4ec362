//! The plugin server: go-plugin's handshake and mutual TLS, and the protocol's RPCs.

mod grpc;
mod listener;
mod process;
mod proto;
mod reattach;
mod rpc;
mod session;
#[cfg(test)]
mod tests;
mod tls;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use tokio::sync::Notify;

use self::grpc::Service;
use self::listener::Listener;
use self::process::{PROTOCOL_VERSION, interrupts, parent_exit, variable};
pub use self::reattach::Server;
use self::session::Session;
use self::tls::Tls;
use crate::framework::Provider;
use crate::lifecycle::Catalog;

const COOKIE_NAME: &str = "TF_PLUGIN_MAGIC_COOKIE";
const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

/// Runs a provider as a plugin of Terraform or OpenTofu. Return its result from `main`.
///
/// `source` is the provider's address, `HOST/NAMESPACE/NAME`. With `--debug` or `-debug` the
/// process prints a `TF_REATTACH_PROVIDERS` setting for that address and serves until Ctrl-C.
/// Started by hand without it, the process explains that it is a plugin, and fails.
pub fn serve(source: &str, provider: impl Provider) -> ExitCode {
    let mut flags = std::env::args_os().skip(1);
    let debug = flags.any(|flag| flag == "--debug" || flag == "-debug");
    let outcome = if debug {
        block_on(reattach::debug(source, provider))
    } else if variable(COOKIE_NAME).as_deref() == Some(COOKIE) {
        let catalog = Arc::new(Catalog::new(provider));
        // The client waits for the exit, and freeing a large provider's types would delay that.
        std::mem::forget(catalog.clone());
        block_on(plugin(Arc::new(Session::new(catalog))))
    } else {
        Err(io::Error::other(format!(
            "This program is a plugin: Terraform and OpenTofu run it for the provider `{source}`.\n\
             It is not meant to be run by hand. To attach a debugger, start it with `--debug`."
        )))
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "{error}");
            ExitCode::FAILURE
        }
    }
}

fn block_on(work: impl Future<Output = io::Result<()>>) -> io::Result<()> {
    // The client makes ten calls at a time, and they mostly wait, so more threads only cost memory.
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(cores.clamp(2, 10))
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_background();
    outcome
}

/// Serves the client that started this process, until it says to shut down or dies.
async fn plugin(session: Arc<dyn Service>) -> io::Result<()> {
    let version = PROTOCOL_VERSION.to_string();
    if variable("PLUGIN_PROTOCOL_VERSIONS").is_some_and(|all| !all.split(',').any(|v| v == version))
    {
        return Err(io::Error::other(
            "This provider speaks plugin protocol 6, which needs Terraform 1.0 or later, or \
             OpenTofu.",
        ));
    }
    // Ctrl-C reaches the whole process group. The client follows it with StopProvider.
    let _ignored = interrupts()?;
    // So does the SIGTERM that stops a CI job or a container, and the client treats it alike.
    #[cfg(unix)]
    let _also_ignored = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    // And the SIGHUP of a terminal that closes, which a client under `nohup` survives.
    #[cfg(unix)]
    let _ignored_too = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?;
    let orphaned = parent_exit();
    // The client sends no certificate when its user has set TF_DISABLE_PLUGIN_TLS.
    let tls = variable("PLUGIN_CLIENT_CERT")
        .map(|pem| Tls::new(&pem))
        .transpose()?;
    let listener = Listener::bind().await?;

    let (network, address) = listener.address();
    let certificate = BASE64_STANDARD_NO_PAD.encode(tls.as_ref().map_or(&[][..], Tls::certificate));
    writeln!(
        io::stdout(),
        "1|{version}|{network}|{address}|grpc|{certificate}"
    )?;
    io::stdout().flush()?;

    let shutdown = Arc::new(Notify::new());
    tokio::select! {
        () = grpc::accept(&listener, tls, || session.clone(), shutdown.clone()) => {}
        () = shutdown.notified() => {}
        () = orphaned => {}
    }
    Ok(())
}
