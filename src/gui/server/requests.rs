//! Hands the page's requests to the service, away from the server's one thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{StatusCode, Uri};

use super::Shared;
use crate::gui::service;

/// Sets its flag when the request's future is dropped, as it is when the tab closes.
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

pub(super) async fn answer(
    State(shared): State<Arc<Shared>>,
    uri: Uri,
    body: Bytes,
) -> Result<String, (StatusCode, String)> {
    let guard = StopOnDrop(Arc::default());
    let stop = guard.0.clone();
    let work = move || {
        let name = uri.path_and_query().map_or("", |name| name.as_str().trim_start_matches('/'));
        service::answer(name, &body, shared.tables().as_ref(), &|| stop.load(Relaxed))
    };
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
        .map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))
}
