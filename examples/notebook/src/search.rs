//! Finding notes by tag: as the data source `notebook_search`, and for `terraform query`.

use tfgen_runtime::{
    Attribute, Context, DataSource, ListItem, ListRequest, ListResource, ListSink, Result, Schema,
    Type, Value, async_trait,
};

use crate::note;
use crate::notebook::Notebook;

pub struct Search;

#[async_trait]
impl DataSource<Notebook> for Search {
    fn schema(&self) -> Schema {
        Schema::new([
            tag(),
            Attribute::new("titles", Type::set(Type::String)).computed(),
        ])
    }

    async fn read(&self, context: &Context<Notebook>, mut config: Value) -> Result<Value> {
        let notes = find(context.client()?, config.get("tag"))?;
        config.set(
            "titles",
            Value::list(notes.iter().map(|note| note.get("title"))),
        );
        Ok(config)
    }
}

// A list resource has the name of a managed resource, and returns objects of that type.
#[async_trait]
impl ListResource<Notebook> for Search {
    fn schema(&self) -> Schema {
        Schema::new([tag()])
    }

    async fn list(
        &self,
        context: &Context<Notebook>,
        request: ListRequest,
        sink: &mut ListSink,
    ) -> Result<()> {
        for note in find(context.client()?, request.config.get("tag"))? {
            let title = note.get("title").as_str().unwrap_or_default().to_owned();
            // With a paged API, stopping here spares the pages beyond the user's limit.
            if sink.send(ListItem::new(title, note)).await.is_break() {
                break;
            }
        }
        Ok(())
    }
}

fn tag() -> Attribute {
    Attribute::new("tag", Type::String)
        .optional()
        .description("Finds only notes with this tag.")
}

fn find(notebook: &Notebook, tag: &Value) -> Result<Vec<Value>> {
    let mut notes = Vec::new();
    for id in notebook.ids("note")? {
        notes.extend(note::load(notebook, &id)?);
    }
    notes.retain(|note| {
        tag.is_null() || note.get("tags").as_list().unwrap_or_default().contains(tag)
    });
    Ok(notes)
}
