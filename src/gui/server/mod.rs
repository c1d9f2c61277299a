//! The web server of `shashki gui`, on loopback: the page's files, its engines, its requests and
//! the user's games.

mod games;
mod guard;
mod relay;
mod requests;

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use include_dir::{Dir, include_dir};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::service::OwnBook;
use crate::rules::{Game, Variant};
use crate::support::lock::lock;
use crate::tables::Tables;
use crate::tables::stock::Stock;
use games::Games;

/// A tab uses two engines: one for the rules and one for searching.
const MAX_ENGINES: usize = 32;
/// A file of 32 MB, which is the page's limit, grows when it is written as clean PDN for the explorer.
const MAX_UPLOAD: usize = 64 << 20;

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/gui/web");

struct Shared {
    port: u16,
    /// Nothing if tables are turned off.
    stock: Option<Stock>,
    /// The games whose tables have been asked for, each with the thread that builds them.
    supplied: Mutex<HashMap<Variant, JoinHandle<()>>>,
    games: Games,
    own_book: OwnBook,
    engines: Arc<Semaphore>,
}

impl Shared {
    fn tables(&self) -> Option<Arc<Tables>> {
        self.stock.as_ref().map(Stock::at_hand)
    }

    /// Builds what tables the game lacks in the background, while the board goes on without them. It
    /// says whether that is still going on.
    fn supply(self: &Arc<Shared>, variant: Variant) -> bool {
        let (shared, game) = (self.clone(), Game::from(variant));
        let lacks = self.stock.as_ref().is_some_and(|stock| stock.lacks(&game));
        let build = move || drop(shared.stock.as_ref().map(|stock| stock.for_game(&game, &|| false)));
        let mut supplied = lock(&self.supplied);
        lacks && !supplied.entry(variant).or_insert_with(|| std::thread::spawn(build)).is_finished()
    }

    fn state_of_tables(self: &Arc<Shared>, variant: Variant) -> Value {
        let building = self.supply(variant);
        json!({ "pieces": self.tables().map_or(0, |tables| tables.max_pieces(variant)), "building": building })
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

    /// Serves until the process ends. `first` is the game that is likely to be opened first, and `games` the
    /// folder of the user's games.
    pub fn run(self, stock: Option<Stock>, first: Variant, games: PathBuf, own_book: OwnBook) -> Result<()> {
        let engines = Arc::new(Semaphore::new(MAX_ENGINES));
        let shared = Arc::new(Shared {
            port: self.port,
            stock,
            supplied: Mutex::default(),
            games: Games { folder: games },
            own_book,
            engines,
        });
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
    Router::new()
        .route("/engine", get(relay::connect))
        .fallback(get(async |uri: Uri| page_file(uri.path())).post(requests::answer))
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
