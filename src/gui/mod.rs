//! The board in a browser: a web server on loopback for the page in `web/`.
//!
//! The page plays and analyses over the UCI dialect (`relay`), and knows no rules of its own.
//! PDN and reviews go through plain requests (`games`).

#[cfg(feature = "cli")]
mod games;
#[cfg(feature = "cli")]
mod guard;
#[cfg(feature = "cli")]
mod relay;

#[cfg(feature = "cli")]
use std::net::{Ipv4Addr, TcpListener};
#[cfg(feature = "cli")]
use std::path::PathBuf;
#[cfg(feature = "cli")]
use std::sync::Arc;

#[cfg(feature = "cli")]
use anyhow::{Context, Result};
#[cfg(feature = "cli")]
use axum::Router;
#[cfg(feature = "cli")]
use axum::extract::DefaultBodyLimit;
#[cfg(feature = "cli")]
use axum::http::header::CONTENT_TYPE;
#[cfg(feature = "cli")]
use axum::routing::{get, post};
#[cfg(feature = "cli")]
use tokio::sync::Semaphore;

#[cfg(feature = "cli")]
use crate::tables::Tables;

/// A tab uses two engines: one for the rules and one for searching.
#[cfg(feature = "cli")]
const MAX_ENGINES: usize = 32;
#[cfg(feature = "cli")]
const MAX_UPLOAD: usize = 8 << 20;

#[cfg(feature = "cli")]
macro_rules! web_files {
    ($($name:literal),*) => { [$((concat!("/", $name), include_str!(concat!("web/", $name)))),*] };
}

#[cfg(feature = "cli")]
const FILES: [(&str, &str); 16] = web_files!(
    "index.html",
    "style.css",
    "icon.svg",
    "analysis.js",
    "app.js",
    "board.js",
    "dom.js",
    "editor.js",
    "engine.js",
    "entry.js",
    "files.js",
    "game.js",
    "movelist.js",
    "play.js",
    "review.js",
    "words.js"
);

#[cfg(feature = "cli")]
struct Shared {
    port: u16,
    tables: Arc<Tables>,
    table_folder: Option<PathBuf>,
    engines: Arc<Semaphore>,
}

#[cfg(feature = "cli")]
pub(crate) struct Server {
    listener: TcpListener,
    port: u16,
}

#[cfg(feature = "cli")]
impl Server {
    pub fn bind(port: u16) -> Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}"))?;
        listener.set_nonblocking(true)?;
        Ok(Server { port: listener.local_addr()?.port(), listener })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Serves until the process ends.
    pub fn run(self, tables: Arc<Tables>, table_folder: Option<PathBuf>) -> Result<()> {
        let shared =
            Shared { port: self.port, tables, table_folder, engines: Arc::new(Semaphore::new(MAX_ENGINES)) };
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(8 << 20).build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            Ok(axum::serve(
                axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true))),
                routes(Arc::new(shared)),
            )
            .await?)
        })
    }
}

#[cfg(feature = "cli")]
fn routes(shared: Arc<Shared>) -> Router {
    let mut router = Router::new()
        .route("/engine", get(relay::connect))
        .route("/pdn/read", post(games::read))
        .route("/pdn/write", post(games::write))
        .route("/review", post(games::review));
    for (path, text) in FILES {
        let kind = match path.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        };
        let path = if path == "/index.html" { "/" } else { path };
        router = router.route(path, get(move || async move { ([(CONTENT_TYPE, kind)], text) }));
    }
    router
        .layer(DefaultBodyLimit::max(MAX_UPLOAD))
        .layer(axum::middleware::from_fn_with_state(shared.clone(), guard::own_page_only))
        .with_state(shared)
}
