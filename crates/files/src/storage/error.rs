use reqwest::StatusCode;

use super::Reply;

/// Why a request to storage failed. Each message is whole sentences.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Nothing was sent, and another try would fare no better.
    #[error("{0}")]
    Unusable(String),
    /// It did not run.
    #[error("{0}")]
    NotSent(String),
    /// It may have run.
    #[error("{0}")]
    Broken(String),
    #[error(
        "The storage answered {status}{}.{}",
        code_in_words(code),
        key_in_words(key)
    )]
    Answered {
        status: StatusCode,
        /// S3's name for the error, or empty.
        code: String,
        /// The one of several keys that it is about.
        key: Option<String>,
    },
}

impl Error {
    /// Takes only the code, since the rest of such a body can repeat the signature.
    pub(super) fn of_reply(reply: &Reply) -> Self {
        let body = String::from_utf8_lossy(&reply.body);
        Self::Answered {
            status: reply.status,
            code: word(body.split_once("<Code>").map_or("", |(_, rest)| rest)),
            key: None,
        }
    }

    /// An entry in the answer to a batch, with the status that a request of its own would have had.
    pub(super) fn of_key(key: &str, code: &str) -> Self {
        Self::Answered {
            status: match code {
                "AccessDenied" => StatusCode::FORBIDDEN,
                _ => StatusCode::INTERNAL_SERVER_ERROR,
            },
            code: word(code),
            key: Some(key.to_owned()),
        }
    }

    pub(super) fn malformed(fault: &str) -> Self {
        Self::Broken(format!("The storage's answer {fault}."))
    }

    pub fn status(&self) -> Option<StatusCode> {
        match self {
            Self::Answered { status, .. } => Some(*status),
            _ => None,
        }
    }

    pub fn has_code(&self, wanted: &str) -> bool {
        matches!(self, Self::Answered { code, .. } if code == wanted)
    }

    pub fn may_have_run(&self) -> bool {
        matches!(self, Self::Broken(_)) || self.status().is_some_and(|one| one.is_server_error())
    }

    /// Whether the same request may well succeed in a moment.
    pub fn may_pass(&self) -> bool {
        self.may_have_run()
            || matches!(self, Self::NotSent(_))
            || matches!(self.status().map(u16::from), Some(408 | 429))
            || self.has_code("RequestTimeout")
    }
}

fn word(text: &str) -> String {
    let letters = text.chars().take_while(char::is_ascii_alphanumeric);
    letters.take(64).collect()
}

fn code_in_words(code: &str) -> String {
    match code {
        "" => String::new(),
        code => format!(" ({code})"),
    }
}

fn key_in_words(key: &Option<String>) -> String {
    (key.as_ref()).map_or_else(String::new, |key| format!(" That was for {key:?}."))
}
