//! The web server of `shashki gui`, on loopback: the page's files, its engines and its requests.

mod guard;
mod relay;
mod requests;

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use include_dir::{Dir, include_dir};
use tokio::sync::Semaphore;

use crate::rules::{Game, Variant};
use crate::tables::Tables;
use crate::tables::stock::Stock;

/// A tab uses two engines: one for the rules and one for searching.
const MAX_ENGINES: usize = 32;
/// A file of 32 MB, which is the page's limit, grows when it is written as clean PDN for the explorer.
const MAX_UPLOAD: usize = 64 << 20;
const REQUESTS: [&str; 6] = ["/pdn/list", "/pdn/read", "/pdn/write", "/review", "/solve", "/explore"];

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/gui/web");

struct Shared {
    port: u16,
    /// Nothing if tables are turned off.
    stock: Option<Stock>,
    /// The games whose tables have been asked for.
    supplied: Mutex<HashSet<Variant>>,
    engines: Arc<Semaphore>,
}

impl Shared {
    fn tables(&self) -> Option<Arc<Tables>> {
        self.stock.as_ref().map(Stock::at_hand)
    }

    /// Builds what tables the game lacks in the background, while the board goes on without them.
    fn supply(self: &Arc<Shared>, variant: Variant) {
        if self.supplied.lock().is_ok_and(|mut supplied| supplied.insert(variant)) {
            let shared = self.clone();
            std::thread::spawn(move || {
                shared.stock.as_ref().map(|it| it.for_game(&Game::from(variant), &|| false))
            });
        }
    }
}

pub(crate) struct Server {
    listener: TcpListener,
    port: u16,
}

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

    /// Serves until the process ends. `first` is the game that is likely to be opened first.
    pub fn run(self, stock: Option<Stock>, first: Variant) -> Result<()> {
        let engines = Arc::new(Semaphore::new(MAX_ENGINES));
        let shared = Arc::new(Shared { port: self.port, stock, supplied: Mutex::default(), engines });
        shared.supply(first);
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(8 << 20).build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            Ok(axum::serve(
                axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true))),
                routes(shared),
            )
            .await?)
        })
    }
}

/// Whether what holds this port is a board, of any version.
pub(crate) fn is_board(port: u16) -> bool {
    const PATIENCE: Duration = Duration::from_secs(3);
    let mut start = Vec::new();
    let mut ask = || -> io::Result<usize> {
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        let mut stream = TcpStream::connect_timeout(&address, PATIENCE)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        write!(stream, "GET / HTTP/1.0\r\nHost: {address}\r\n\r\n")?;
        stream.take(2048).read_to_end(&mut start)
    };
    ask().is_ok() && String::from_utf8_lossy(&start).contains("<title>shashki</title>")
}

fn routes(shared: Arc<Shared>) -> Router {
    REQUESTS
        .into_iter()
        .fold(Router::new(), |router, path| router.route(path, post(requests::answer)))
        .route("/engine", get(relay::connect))
        .fallback(get(async |uri: Uri| page_file(uri.path())))
        .layer(DefaultBodyLimit::max(MAX_UPLOAD))
        .layer(axum::middleware::from_fn_with_state(shared.clone(), guard::own_page_only))
        .with_state(shared)
}

fn page_file(path: &str) -> Response {
    let name = if path == "/" { "index.html" } else { path.trim_start_matches('/') };
    let Some(file) = PAGE.get_file(name) else { return StatusCode::NOT_FOUND.into_response() };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(CONTENT_TYPE, kind)], file.contents()).into_response()
}
