//! Scenarios: a resource, the requests that it must send, the answers that it gets, and the state
//! that must come of them. They run in milliseconds, with no client and no server. See [`script`]
//! for how an exchange is written.

mod after_create;
mod before_delete;
mod clearing;
mod client;
mod create;
mod delays;
mod delete;
mod disagreements;
mod drift;
mod fallbacks;
mod files;
mod further_reads;
mod gone;
mod http;
mod issued;
mod jobs;
mod large_answers;
mod laws;
mod lists;
mod members;
mod modes;
mod omissions;
mod outputs;
mod ownership;
mod preconditions;
mod refusals;
mod renames;
mod scenario;
mod script;
mod search;
mod secrets;
mod setters;
mod sharing;
mod sign_in;
mod switches;
mod unfinished;
mod update;
mod valid_values;
mod verdicts;
mod waiting;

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

/// The same, updated by a PUT.
fn replaced(more: fn(&mut Attributes)) -> Resource {
    widget(more).update(Call::put("/widgets/{id}"))
}

/// A [`widget`] with a list.
fn listed(more: fn(&mut Attributes)) -> Resource {
    widget(more).list(Call::get("/widgets").items(""))
}

/// A resource that the user names, and that is read at that name. It has a `size`.
fn named(create: Call) -> Resource {
    Resource::new(Call::get("/widgets/{name}"))
        .create(create)
        .update(Call::patch("/widgets/{name}"))
        .delete(Call::delete("/widgets/{name}"))
        .identity(&["name"])
        .attributes(|a| {
            a.string("name").required();
            a.integer("size");
        })
}

/// A [`listed`] widget `1`, which has been made.
fn listed_widget() -> Scenario {
    let mut it = Scenario::new(listed(|_| {}));
    let script = r#"
        GET /widgets -> 200 []
        POST /widgets {} -> 201 {"id": "1"}
        GET /widgets/1 -> 200 {"id": "1"}"#;
    it.apply(serde_json::json!({}), script).succeeds();
    it
}
