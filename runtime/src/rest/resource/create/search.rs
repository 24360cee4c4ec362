//! Looks for the object that a create may have made, when no answer has said where it is.

use std::cmp::Reverse;

use crate::Value;
use crate::rest::model::Role;
use crate::rest::reconcile::{is_blank, loosely_same, satisfied};
use crate::rest::resolved::Node;
use crate::rest::resource::census::Collection;
use crate::rest::resource::remote::Remote;
use crate::rest::time::Backoff;

pub(super) enum Found {
    Object(Value),
    Nothing,
    /// There is no way to tell.
    Unknown,
}

/// Whether the create has made its object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Certainty {
    Certain,
    Possible,
    /// Possible, and what is at its address may well be another object.
    Contested,
}

pub(super) struct Search<'a> {
    pub remote: &'a Remote<'a>,
    pub configured: &'a Value,
    pub certainty: Certainty,
}

/// How an object compares with the configured scalars. An exact match counts twice.
#[derive(Clone, Copy, Default)]
struct Likeness {
    agreeing: usize,
    differing: usize,
}

impl Search<'_> {
    /// Looks a few times, since a list can lag behind a write.
    pub async fn repeatedly(&self) -> Found {
        let tries = match self.certainty {
            Certainty::Certain => 8,
            Certainty::Possible | Certainty::Contested => 3,
        };
        let mut backoff = Backoff::for_polling();
        for tried in 1..=tries {
            let found = self.once().await;
            if !matches!(found, Found::Nothing) || tried == tries {
                return found;
            }
            if self.remote.session.pause(backoff.pause()).await.is_err() {
                break;
            }
        }
        Found::Unknown
    }

    /// Reads the address that the user chose, or else searches the list.
    pub async fn once(&self) -> Found {
        let (remote, configured) = (self.remote, self.configured);
        if !remote.identity().is_address(configured) {
            return self.in_list().await.unwrap_or(Found::Unknown);
        }
        match remote.read(configured).await {
            Ok(Some(read))
                if !read.is_empty(&remote.resource.root)
                    && (self.certainty != Certainty::Contested
                        || self.is_as_configured(&read.object)) =>
            {
                Found::Object(configured.clone())
            }
            Ok(None) => Found::Nothing,
            _ => Found::Unknown,
        }
    }

    /// Looks for an object that is new and is what was configured, and claims it. Unless one was
    /// certainly made, only an exact match will do.
    async fn in_list(&self) -> Option<Found> {
        let identity = self.remote.identity();
        let collection = Collection::of(self.remote, self.configured)?;
        let (objects, true) = collection.list(usize::MAX).await else {
            return None;
        };
        let mut census = collection.census().await;
        let census = census.as_mut().filter(|census| census.is_complete)?;
        let is_new = |object: &Value| !census.ids.contains(&identity.import_id(object));
        let new = objects.into_iter().filter(is_new);
        let mut candidates = Vec::from_iter(new.filter_map(|it| Some((self.likeness(&it)?, it))));
        candidates.sort_by_key(|(likeness, _)| (Reverse(likeness.differing), likeness.agreeing));
        let Some((likeness, best)) = candidates.pop() else {
            return Some(Found::Nothing);
        };
        let is_exact = likeness.agreeing > 0 && likeness.differing == 0;
        let is_only_choice = self.certainty == Certainty::Certain
            && candidates.is_empty()
            && likeness.agreeing >= likeness.differing;
        (is_exact || is_only_choice).then(|| {
            census.ids.insert(identity.import_id(&best));
            Found::Object(best)
        })
    }

    /// The configured arguments that a read right after the create would show.
    fn evidence(&self) -> impl Iterator<Item = (&Node, &Value)> {
        let nodes = self.remote.resource.root.children.iter();
        let shown = nodes.filter(|it| it.is_readable() && !it.is_secret() && !it.model.update_only);
        let wanted = shown.map(|node| (node, self.configured.get(node.name())));
        wanted.filter(|(_, wanted)| !is_blank(wanted))
    }

    /// Whether `object` shows all that was configured, and that is more than its address.
    fn is_as_configured(&self, object: &Value) -> bool {
        let mut evidence = self.evidence().filter(|(it, _)| !it.identity).peekable();
        evidence.peek().is_some()
            && evidence.all(|(node, wanted)| {
                let found = object.get(node.name());
                loosely_same(wanted, found) || satisfied(node.shape(), wanted, found)
            })
    }

    /// None, for an object that has another name.
    fn likeness(&self, object: &Value) -> Option<Likeness> {
        let mut likeness = Likeness::default();
        for (node, wanted) in self.evidence().filter(|(it, _)| it.model.kind.is_scalar()) {
            match object.get(node.name()) {
                found if found.is_null() => {}
                found if loosely_same(wanted, found) => {
                    likeness.agreeing += 1 + usize::from(wanted == found)
                }
                _ if node.has_role(Role::Name) => return None,
                _ => likeness.differing += 1,
            }
        }
        Some(likeness)
    }
}
