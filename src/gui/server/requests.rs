//! Answers the page's requests away from the server's one thread, in lines that go out as they come.

use std::convert::Infallible;
use std::sync::Arc;

use anyhow::Result;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::Uri;
use tokio::sync::mpsc;

use super::Shared;
use crate::gui::service::{self, Caller};

pub(super) async fn answer(State(shared): State<Arc<Shared>>, uri: Uri, body: Bytes) -> Body {
    let (sender, mut lines) = mpsc::unbounded_channel();
    tokio::task::spawn_blocking(move || {
        let name = uri.path_and_query().map_or("", |name| name.as_str().trim_start_matches('/'));
        let reply = |line: String| drop(sender.send(Ok::<_, Infallible>(line + "\n")));
        // The response is dropped when the tab closes.
        let caller = Caller {
            tables: shared.tables(),
            own_book: shared.own_book,
            stop: &|| sender.is_closed(),
            reply: &reply,
        };
        reply(service::last_line(route(&shared, name, &body, &caller)));
    });
    Body::from_stream(futures_util::stream::poll_fn(move |context| lines.poll_recv(context)))
}

fn route(shared: &Arc<Shared>, name: &str, body: &[u8], caller: &Caller) -> Result<String> {
    if let Some(action) = name.strip_prefix("games/") {
        shared.games.answer(action, body)
    } else if let Some(variant) = name.strip_prefix("tables?") {
        Ok(shared.state_of_tables(variant.parse()?).to_string())
    } else {
        service::answer(name, body, caller)
    }
}
