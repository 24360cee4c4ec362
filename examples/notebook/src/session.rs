//! `notebook_session`, an ephemeral resource: a token that lasts for one run and is never stored.

use std::time::{Duration, SystemTime};

use tfgen_runtime::{
    Attribute, Context, EphemeralResource, Lease, Opened, Result, Schema, Type, Value, async_trait,
};

use crate::notebook::Notebook;

/// Short, so that a renewal can be watched.
const RENEW_AFTER: Duration = Duration::from_millis(500);

pub struct Session;

#[async_trait]
impl EphemeralResource<Notebook> for Session {
    fn schema(&self) -> Schema {
        Schema::new([
            Attribute::new("user", Type::String).required(),
            Attribute::new("token", Type::String).computed().sensitive(),
        ])
    }

    async fn open(&self, context: &Context<Notebook>, mut config: Value) -> Result<Opened> {
        let id = Notebook::new_id();
        context.client()?.write(&id, "session", "opened")?;
        let user = config.get("user").as_str().unwrap_or_default();
        config.set("token", format!("{user}-{}", Notebook::new_id()));
        Ok(Opened::new(config).with_lease(lease(id)))
    }

    async fn renew(&self, context: &Context<Notebook>, private: Vec<u8>) -> Result<Lease> {
        let id = String::from_utf8(private)?;
        context.client()?.write(&id, "session", "renewed")?;
        Ok(lease(id))
    }

    async fn close(&self, context: &Context<Notebook>, private: Vec<u8>) -> Result<()> {
        context
            .client()?
            .remove(&String::from_utf8(private)?, "session")
    }
}

/// The private data is all that `renew` and `close` are given.
fn lease(id: String) -> Lease {
    Lease::new(id).renew_at(SystemTime::now() + RENEW_AFTER)
}
