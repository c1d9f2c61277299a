//! What is wrong with a user's input, and other text that a front end can translate.

use std::fmt::Display;

use serde_json::{Value, json};

/// A cause or a remark in English, which it displays as, with a code that names its kind.
///
/// ```
/// # use shashki::{MoveError, Position, Variant};
/// let error = Position::start(Variant::Russian).parse_move("c3-c5").unwrap_err();
/// assert!(matches!(error, MoveError::Illegal(message) if message.code() == "illegal_move"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.text)]
pub struct Message(Box<Parts>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Parts {
    code: &'static str,
    arguments: Vec<Value>,
    text: String,
}

/// `message!("off_board", "{} is off the board", square)`. The board's page has a translation for each
/// code, in `text/errors.js`, with the gaps in the same order.
macro_rules! message {
    ($code:literal, $template:literal $(, $argument:expr)* $(,)?) => {
        $crate::support::message::Message::new($code, $template, &[$(&$argument),*])
    };
}
pub(crate) use message;

impl Message {
    pub(crate) fn new(code: &'static str, template: &str, arguments: &[&dyn Argument]) -> Message {
        let fillings = arguments.iter().map(ToString::to_string).chain([String::new()]);
        let text =
            template.split("{}").zip(fillings).map(|(part, filling)| part.to_owned() + &filling).collect();
        Message(Box::new(Parts { code, arguments: arguments.iter().map(|it| it.to_json()).collect(), text }))
    }

    /// Text that has no translation, such as the system's own.
    pub(crate) fn other(text: impl Display) -> Message {
        message!("other", "{}", format!("{text:#}"))
    }

    /// The name of its kind, which does not depend on the wording.
    pub fn code(&self) -> &'static str {
        self.0.code
    }
}

/// What may fill a gap of a message.
pub(crate) trait Argument: Display {
    /// A string, or for what needs translating an object with `code`, `arguments` and `text`.
    fn to_json(&self) -> Value {
        self.to_string().into()
    }
}

impl Argument for Message {
    fn to_json(&self) -> Value {
        json!({ "code": self.0.code, "arguments": self.0.arguments, "text": self.0.text })
    }
}

impl<T: Argument + ?Sized> Argument for &T {
    fn to_json(&self) -> Value {
        T::to_json(self)
    }
}

impl Argument for str {}
impl Argument for String {}
impl Argument for char {}
impl Argument for u32 {}
impl Argument for u64 {}
impl Argument for usize {}
