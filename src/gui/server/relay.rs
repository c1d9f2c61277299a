//! Joins a WebSocket to an engine process of its own, a protocol line a message.

use std::process::Stdio;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, Command};
use tokio::sync::mpsc;

use super::Shared;
use crate::tables::Tables;

const MAX_MESSAGE: usize = 1 << 20;
/// Lines on their way to the engine. A page that sends more than it takes is cut off.
const MAX_BACKLOG: usize = 256;
const COMMANDS: [&str; 9] =
    ["uci", "isready", "ucinewgame", "position", "go", "stop", "ponderhit", "state", "d"];
/// None of these names a file, or takes more of the machine.
const OPTIONS: [&str; 8] = [
    "UCI_Variant",
    "UseTables",
    "MultiPV",
    "Skill Level",
    "OwnBook",
    "DrawRules",
    "LastPieceLoses",
    "UCI_ShowWDL",
];

pub(super) async fn connect(State(shared): State<Arc<Shared>>, upgrade: WebSocketUpgrade) -> Response {
    let Ok(permit) = shared.engines.clone().try_acquire_owned() else {
        return (StatusCode::TOO_MANY_REQUESTS, "Too many boards are open.\n").into_response();
    };
    upgrade.max_message_size(MAX_MESSAGE).on_upgrade(move |socket| async move {
        if let Err(error) = relay(socket, &shared).await {
            log::warn!("a board's engine ended: {error:#}");
        }
        drop(permit);
    })
}

fn is_allowed(line: &str) -> bool {
    let option = line.strip_prefix("setoption name ").and_then(|rest| rest.split_once(" value "));
    let known = option.map_or_else(
        || COMMANDS.contains(&line.split(' ').next().unwrap_or("")),
        |(name, _)| OPTIONS.contains(&name),
    );
    known && !line.contains(char::is_control)
}

/// The engine is killed when this returns, so closing a tab ends its search.
async fn relay(socket: WebSocket, shared: &Arc<Shared>) -> Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
    let ended = converse(socket, &mut engine, shared).await;
    // Dropping it would kill it too, but an idle server would then never collect what is left of it.
    let killed = engine.kill().await;
    ended.and(killed.map_err(Into::into))
}

async fn converse(mut socket: WebSocket, engine: &mut Child, shared: &Arc<Shared>) -> Result<()> {
    let mut output = BufReader::new(engine.stdout.take().context("the engine has no output")?).lines();
    let (input, backlog) = mpsc::channel(MAX_BACKLOG);
    tokio::spawn(feed(engine.stdin.take().context("the engine has no input")?, backlog));
    let mut known = None;
    loop {
        tokio::select! {
            line = output.next_line() => socket.send(Message::text(line?.context("the engine exited")?)).await?,
            message = socket.recv() => match message {
                Some(Ok(Message::Text(line))) if is_allowed(line.trim()) => {
                    for line in with_tables(line.trim(), shared, &mut known) {
                        input.try_send(line)?;
                    }
                }
                Some(Ok(Message::Text(_) | Message::Binary(_))) => {
                    socket.send(Message::text("info string error: the board may not send that command")).await?;
                }
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
                _ => return Ok(()),
            },
        }
    }
}

/// The lines that take a page's `line` to an engine that has the `known` tables. It is told of others
/// before a position, where it would wait for a search anyway.
fn with_tables(line: &str, shared: &Arc<Shared>, known: &mut Option<Arc<Tables>>) -> Vec<String> {
    if let Some(Ok(variant)) = line.strip_prefix("setoption name UCI_Variant value ").map(str::parse) {
        shared.supply(variant);
    }
    let setting = line.starts_with("position").then(|| {
        let Some(stock) = &shared.stock else { return Some("UseTables value false".to_owned()) };
        let tables = stock.at_hand();
        let is_new = known.replace(tables.clone()).is_none_or(|old| !Arc::ptr_eq(&old, &tables));
        let folder = stock.folder.as_ref().map(|folder| folder.display().to_string().replace('\n', " "));
        is_new.then(|| format!("TablePath value {}", folder.as_deref().unwrap_or("<empty>")))
    });
    setting.flatten().map(|it| format!("setoption name {it}")).into_iter().chain([line.to_owned()]).collect()
}

/// Apart from the relay, which must go on reading while the engine's input is full.
async fn feed(mut engine: ChildStdin, mut backlog: mpsc::Receiver<String>) {
    while let Some(line) = backlog.recv().await {
        if engine.write_all(format!("{line}\n").as_bytes()).await.is_err() {
            break;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::is_allowed;

    #[test]
    fn the_page_can_name_no_file() {
        assert!(
            is_allowed("setoption name Skill Level value 3") && is_allowed("position startpos moves c3-d4")
        );
        for line in [
            "setoption name EvalFile value x",
            "setoption name tablepath value x",
            "setoption name BookFile value MultiPV value 2",
            "setoption  name BookFile value x",
            "isready \nsetoption name BookFile value x",
            "hub",
            "set-param name=book-file value=x",
        ] {
            assert!(!is_allowed(line), "{line}");
        }
    }
}
