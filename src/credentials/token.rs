use std::fmt;

use http::HeaderValue;

use crate::{redact, text};

/// An API token that is fit to send. It never shows itself.
#[derive(Clone, PartialEq, Eq)]
pub struct Token(HeaderValue);

/// Completes a sentence that starts with the token's source.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidToken {
    #[error("is empty")]
    Empty,
    #[error("has a space, a line break or another character that no token has inside it")]
    StrayCharacter,
}

impl Token {
    /// Drops what surrounds the token, and has [`redact`] hide it from now on.
    pub fn new(text: &str) -> Result<Self, InvalidToken> {
        let token = text::bare(text);
        if token.is_empty() {
            return Err(InvalidToken::Empty);
        }
        redact::remember(&token);
        let mut header = HeaderValue::try_from(format!("Bearer {token}"))
            .ok()
            .filter(|_| token.bytes().all(|byte| byte.is_ascii_graphic()))
            .ok_or(InvalidToken::StrayCharacter)?;
        header.set_sensitive(true);
        Ok(Self(header))
    }

    /// The value of the `Authorization` header, marked sensitive.
    pub fn authorization(&self) -> HeaderValue {
        self.0.clone()
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Token([redacted])")
    }
}
