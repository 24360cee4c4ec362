//! The token that the user gives, in a setting or in a file.

use std::fs::File;
use std::io::{self, Read};

use crate::rest::http::Failure;
use crate::rest::settings::Settings;

/// The largest token file that is read.
const MAX_FILE: u64 = 64 << 10;

pub(super) enum Given {
    Text(String),
    /// Another program replaces it before the token in it expires.
    File(String),
}

impl Given {
    /// What the provider block states comes before the environment, whose token also gives way to a
    /// login there, unless it `is_traded` for another.
    pub fn of(settings: &Settings, is_traded: bool) -> Option<Self> {
        let has_login = settings.is_stated("username") || settings.is_stated("client_id");
        let given = |name| {
            let value = settings.built_in(name)?.to_owned();
            let wrap = if name == "token" {
                Self::Text
            } else {
                Self::File
            };
            Some(wrap(value))
        };
        let mut names = ["token", "token_file"].into_iter();
        let stated = (names.clone().filter(|it| settings.is_stated(it))).find_map(given);
        stated.or_else(|| names.find_map(given).filter(|_| is_traded || !has_login))
    }

    pub fn read(&self) -> Result<String, Failure> {
        let path = match self {
            Self::Text(text) => return Ok(text.clone()),
            Self::File(path) => path,
        };
        // Its path is not shown, since a token may have been given in its place.
        let failure = |cause: &str| Failure::new("`token_file` cannot be read", cause);
        let text = File::open(path).and_then(|it| io::read_to_string(it.take(MAX_FILE + 1)));
        let text = text.map_err(|error| failure(&format!("The system says: {error}.")))?;
        match text.trim_start_matches('\u{feff}').trim() {
            _ if text.len() as u64 > MAX_FILE => Err(failure("It is larger than 64 KiB.")),
            // Its writer may be at work.
            "" => Err(Failure {
                is_retryable: true,
                ..failure("It is empty.")
            }),
            token => Ok(token.to_owned()),
        }
    }
}
