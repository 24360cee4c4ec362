//! Puts a [`Mock`] on a loopback port.

use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, Result};
use axum::body::to_bytes;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tfgen_generator::pipeline::Resolved;
use tokio::sync::{mpsc, oneshot};

use super::Mock;
use super::http::{Answer, Request};

const MAX_BODY: usize = 16 << 20;
/// Deeply nested values are checked by recursion.
const STACK: usize = 32 << 20;

type Job = (Request, oneshot::Sender<Answer>);

pub struct Running<'a> {
    pub mock: &'a Mock<'a>,
    /// `http://127.0.0.1:PORT`.
    pub origin: String,
    /// The origin, with the API's base path.
    pub endpoint: String,
}

/// Serves while `work` runs. Port 0 is any free one. `log` is told of each request.
pub fn serve<T>(
    resolved: &Resolved,
    port: u16,
    log: &(dyn Fn(&str) + Sync),
    work: impl FnOnce(&Running<'_>) -> Result<T>,
) -> Result<T> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}"))?;
    listener.set_nonblocking(true)?;
    let origin = format!("http://{}", listener.local_addr()?);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    let (jobs, mut queue) = mpsc::unbounded_channel::<Job>();
    let receive = move |request| receive(request, jobs.clone());
    runtime.spawn(axum::serve(listener, axum::Router::new().fallback(receive)).into_future());

    let mock = &Mock::new(resolved);
    let endpoint = format!("{origin}{}", mock.routes.base());
    std::thread::scope(|scope| {
        // Dropping it stops the server, even if `work` panics.
        let (_serving, stopped) = oneshot::channel::<()>();
        let answering = async move {
            while let Some((request, reply)) = queue.recv().await {
                let answer = mock.respond(&request);
                log(&line(&request, &answer));
                // The client may have gone.
                let _ = reply.send(answer);
            }
        };
        let thread = std::thread::Builder::new().stack_size(STACK);
        thread.spawn_scoped(scope, move || {
            runtime.block_on(async {
                tokio::select! { () = answering => {}, _ = stopped => {} }
            });
        })?;
        work(&Running {
            mock,
            origin,
            endpoint,
        })
    })
}

/// The query and the bodies are left out, since they may hold secrets.
fn line(request: &Request, answer: &Answer) -> String {
    let status = answer.status().as_u16();
    let line = format!("{status} {} {}", request.method(), request.uri().path());
    match status {
        ..400 => line,
        _ => format!("{line} {}", answer.body()),
    }
}

async fn receive(request: axum::extract::Request, jobs: mpsc::UnboundedSender<Job>) -> Response {
    let (parts, body) = request.into_parts();
    // A provider under test has the mock as its proxy, so that nothing can leave the machine.
    if parts.uri.host().is_some_and(|host| host != "127.0.0.1") {
        return (StatusCode::FORBIDDEN, "the mock passes nothing on").into_response();
    }
    let Ok(body) = to_bytes(body, MAX_BODY).await else {
        return StatusCode::PAYLOAD_TOO_LARGE.into_response();
    };
    let (reply, answer) = oneshot::channel();
    // If the mock has stopped, the job is dropped and no answer comes.
    let _ = jobs.send((Request::from_parts(parts, body), reply));
    let answer = answer.await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE);
    answer.into_response()
}
