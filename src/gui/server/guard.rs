//! Keeps other sites' pages, which run in the same browser, away from the server.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::Shared;

const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// A foreign Host is a site that has pointed its name at loopback; a foreign Origin is one that
/// calls the address outright.
pub(super) async fn own_page_only(
    State(shared): State<Arc<Shared>>,
    request: Request,
    next: Next,
) -> Response {
    let headers = request.headers();
    let own = |name, scheme| names_only_us(headers, name, scheme, shared.port);
    if !headers.contains_key(header::HOST) || !own(header::HOST, "") || !own(header::ORIGIN, "http://") {
        return (
            StatusCode::FORBIDDEN,
            "The board answers only its own page, at the address that it printed.\n",
        )
            .into_response();
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response
}

fn names_only_us(headers: &HeaderMap, name: header::HeaderName, scheme: &str, port: u16) -> bool {
    headers.get_all(name).iter().all(|value| {
        let Some(authority) = value.to_str().ok().and_then(|text| text.strip_prefix(scheme)) else {
            return false;
        };
        let (host, named_port) = authority.split_once(':').unwrap_or((authority, "80"));
        (host == "127.0.0.1" || host.eq_ignore_ascii_case("localhost")) && named_port == port.to_string()
    })
}
