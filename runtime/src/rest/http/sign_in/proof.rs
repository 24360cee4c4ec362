//! One credential, as it travels in a request.

use reqwest::header::AUTHORIZATION;

use crate::rest::http::request::header;
use crate::rest::http::{Failure, Request};
use crate::rest::model::{ApiKey, KeyPlace};

#[derive(Clone, Debug)]
pub(super) struct Proof {
    pub place: KeyPlace,
    pub name: String,
    pub value: String,
}

impl Proof {
    /// `secret`, sent as `key` says, or else as a bearer token.
    pub fn new(key: Option<&ApiKey>, secret: &str) -> Self {
        let Some(key) = key else {
            return Self::authorization(prefixed("Bearer ", secret));
        };
        Self {
            place: key.place,
            name: key.name.clone(),
            value: prefixed(&key.prefix, secret),
        }
    }

    pub fn authorization(value: String) -> Self {
        Self {
            place: KeyPlace::Header,
            name: AUTHORIZATION.to_string(),
            value,
        }
    }

    /// What its secret would have to be, if it cannot be sent.
    pub fn flaw(&self) -> Option<&'static str> {
        match self.place {
            KeyPlace::Query => None,
            KeyPlace::Cookie if self.value.contains(';') => Some("free of `;`"),
            KeyPlace::Cookie => header("cookie", &self.value).err().map(|_| ONE_LINE),
            KeyPlace::Header => header(&self.name, &self.value).err().map(|_| ONE_LINE),
        }
    }

    /// Adds it, unless the request has a header or cookie of that name.
    pub fn add_to(&self, request: &mut Request) -> Result<(), Failure> {
        match self.place {
            KeyPlace::Header if request.headers.contains_key(&self.name) => Ok(()),
            KeyPlace::Header => request.set_header(&self.name, &self.value),
            KeyPlace::Cookie => request.add_cookies(&[(self.name.clone(), self.value.clone())]),
            KeyPlace::Query => {
                request.set_query(&self.name, &self.value);
                Ok(())
            }
        }
    }
}

const ONE_LINE: &str = "one line of text";

/// A value with a space in it brings its own scheme.
fn prefixed(prefix: &str, value: &str) -> String {
    let has_own = value.starts_with(prefix) || (prefix.ends_with(' ') && value.contains(' '));
    if has_own {
        value.to_owned()
    } else {
        format!("{prefix}{value}")
    }
}
