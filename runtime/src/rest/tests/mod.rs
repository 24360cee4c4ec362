//! Scenarios: a resource, the requests that it must send, the answers that it gets, and the state
//! that must come of them. They run in milliseconds, with no client and no server. See [`script`]
//! for how an exchange is written.

mod create;
mod delete;
mod http;
mod scenario;
mod script;
mod update;

use scenario::Scenario;

use crate::rest::model::{Attributes, Call, Resource};

/// A resource with an `id` from the server, a `name`, and whatever `more` adds.
fn widget(more: fn(&mut Attributes)) -> Resource {
    let mut widget = Resource::new(Call::get("/widgets/{id}"))
        .create(Call::post("/widgets"))
        .update(Call::patch("/widgets/{id}"))
        .delete(Call::delete("/widgets/{id}"))
        .identity(&["id"])
        .attributes(|a| {
            a.string("id").computed();
            a.string("name");
        });
    widget.attributes.extend(Attributes::collect(more));
    widget
}
