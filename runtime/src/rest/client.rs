//! A configured provider: its settings, its connection, and what its calls share.

use std::sync::Arc;

use super::codec::decode;
use super::http::{Connection, Sources};
use super::model::Presence;
use super::reconcile::with_fallbacks;
use super::resolved::Node;
use super::run::Run;
use super::settings::Settings;
use super::signer::Signer;
use crate::{Diagnostic, Result, Value};

/// The API, as one alias of a provider is configured to reach it.
pub struct Client {
    pub(crate) settings: Settings,
    /// Absent while the provider's configuration is unknown.
    connection: Option<Connection>,
    pub(crate) signer: Option<Arc<dyn Signer>>,
    pub(crate) run: Run,
}

impl Client {
    pub(crate) fn new(settings: Settings, connection: Option<Connection>) -> Self {
        Self {
            settings,
            connection,
            signer: None,
            run: Run::default(),
        }
    }

    /// A setting of the provider, from its block, the environment or its fallback.
    pub fn setting(&self, name: &str) -> Option<&str> {
        self.settings.get(name)
    }

    /// What templates are filled from.
    pub(crate) fn sources<'a>(&'a self, attributes: &'a Value) -> Sources<'a> {
        let settings = &self.settings;
        Sources {
            attributes,
            settings,
        }
    }

    /// Whether the provider's configuration is known, so that the API can be called.
    pub(crate) fn is_ready(&self) -> bool {
        self.connection.is_some()
    }

    pub(crate) fn connection(&self) -> Result<&Connection> {
        self.connection.as_ref().ok_or_else(|| {
            Diagnostic::error("The provider's configuration is not known yet").detail(
                "This needs the API, and the provider block depends on values that an apply has \
                 yet to decide. Apply those first, with `-target`.",
            )
        })
    }

    /// `config`, with the provider's settings and fallbacks in the arguments that it leaves to them.
    /// `held` is the object as it is, if there is one.
    pub(crate) fn with_defaults(&self, root: &Node, config: &Value, held: &Value) -> Result<Value> {
        let mut config = config.clone();
        for node in &root.children {
            let name = node.name();
            let Some(setting) = &node.model.setting else {
                continue;
            };
            if !config.get(name).is_null() {
                continue;
            }
            let value = match self.settings.get(setting) {
                Some(text) => decode(node.shape(), &text.into()),
                None if self.is_ready() => Value::Null,
                None => Value::Unknown,
            };
            let is_needed =
                node.model.presence == Presence::Required && node.model.fallback.is_none();
            if value.is_null() && is_needed {
                let detail = format!("Set `{name}` here, or `{setting}` in the provider block.");
                return Err(Diagnostic::error("Missing required argument")
                    .detail(detail)
                    .at(name));
            }
            config.set(name, value);
        }
        Ok(with_fallbacks(root.shape(), &config, held))
    }
}
