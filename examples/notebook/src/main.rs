//! A provider written directly on `tfgen-runtime`. It keeps notes as files in a folder.
//!
//! Read this file first, then the modules in this order:
//!
//! | Module | Shows |
//! |---|---|
//! | `notebook` | The client: a stand-in for the code that calls your API |
//! | `note` | A managed resource, with write-only values, identity, upgrades and moves |
//! | `search` | A data source, and a list resource for `terraform query` |
//! | `session` | An ephemeral resource that is renewed and closed |
//! | `slug` | A function |
//! | `backup` | An action |

mod backup;
mod note;
mod notebook;
mod search;
mod session;
mod slug;

use std::process::ExitCode;

use tfgen_runtime::{
    Attribute, Context, DeferReason, Provider, Registry, Result, Schema, Type, Value, async_trait,
};

use crate::notebook::Notebook;

fn main() -> ExitCode {
    tfgen_runtime::serve("terraform.local/local/notebook", NotebookProvider)
}

struct NotebookProvider;

#[async_trait]
impl Provider for NotebookProvider {
    type Client = Notebook;

    fn schema(&self) -> Schema {
        Schema::new([Attribute::new("directory", Type::String)
            .required()
            .description("The folder that holds the notes.")])
    }

    // Each closure runs when its type is first used.
    fn register(&self, registry: &mut Registry<Notebook>) {
        registry
            .resource("notebook_note", || note::Note)
            .list_resource("notebook_note", || search::Search)
            .data_source("notebook_search", || search::Search)
            .ephemeral_resource("notebook_session", || session::Session)
            .function("slug", || slug::Slug)
            .action("notebook_backup", || backup::Backup);
    }

    async fn configure(&self, context: &Context<Notebook>, config: Value) -> Result<Notebook> {
        // During a plan the folder may come from a resource that does not exist yet. A client that
        // can defer then puts off all our work. Any other can still plan new notes.
        if !config.is_known() && context.capabilities().deferral {
            context.defer(DeferReason::ProviderConfigUnknown);
        }
        Ok(Notebook::new(config.get("directory").as_str()))
    }
}

#[test]
fn every_schema_is_valid() {
    assert_eq!(tfgen_runtime::check(NotebookProvider), []);
}
