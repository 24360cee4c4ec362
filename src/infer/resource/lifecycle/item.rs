//! The read, updates, delete and lists that go with each way to create an item.

use std::ptr;

use super::Lifecycle;
use crate::infer::vocabulary::{CHANGES, CREATES, DETAIL_PATHS, SETS};
use crate::infer::{call, payload};

use super::keyed::{is_keyed_collection, keyed_collection};
use crate::infer::context::Context;
use crate::infer::operation::purpose;
use crate::infer::route::{Route, Segment};
use crate::spec::{Method, Operation};
use crate::words::plural;

/// A path that ends in a parameter.
pub(super) struct Item<'a, 'c> {
    pub context: &'c Context<'a>,
    pub route: &'c Route<'a>,
    pub get: Option<&'a Operation>,
}

impl<'a, 'c> Item<'a, 'c> {
    /// With no delete, an object must be posted to a collection, read and updated to be a resource.
    pub fn lifecycle(
        &self,
        create: &'a Operation,
        reason: &'static str,
    ) -> Option<Lifecycle<'a, 'c>> {
        let origin = self.context.routes.of(create);
        let updates = self.updates(create);
        let delete = self
            .on_item(Method::Delete)
            .or_else(|| self.below("delete", Method::Post));
        if delete.is_none() && (updates.is_empty() || self.get.is_none() || origin.is_item()) {
            return None;
        }
        let read = match self.get {
            // Where the item's GET downloads its contents, the list describes it.
            Some(get)
                if !origin.is_item()
                    && payload::non_json_answer(&self.context.shapes, get).is_some() =>
            {
                None
            }
            Some(get) => Some(get),
            None => self.details().or_else(|| self.read_elsewhere(create)),
        };
        Some(Lifecycle {
            item: self.route,
            create: Some(create),
            read,
            updates,
            delete,
            lists: self.lists(origin),
            reason,
            is_secondary: false,
        })
    }

    /// The writes on the item, or failing those, `…/update` and the writes on the collection.
    fn updates(&self, create: &'a Operation) -> Vec<&'a Operation> {
        let methods = [Method::Patch, Method::Put, Method::Post];
        let mut updates: Vec<_> = methods
            .into_iter()
            .filter_map(|it| self.on_item(it))
            .collect();
        let is_alone = updates.len() == 1;
        updates.retain(|&write| {
            let has_input =
                write.body.is_some() || call::user_parameters(self.context, write).next().is_some();
            let is_post = write.method == Method::Post;
            match (ptr::eq(write, create), is_post) {
                _ if !has_input => false,
                (true, _) => (is_alone && !is_post) || !only_creates(write),
                (false, true) => may_change(write),
                (false, false) => true,
            }
        });
        if updates.is_empty() {
            updates.extend(self.below("update", Method::Post));
            for method in [Method::Put, Method::Patch] {
                updates.extend(
                    self.on_collection(method)
                        .filter(|it| !ptr::eq(*it, create)),
                );
            }
        }
        updates
    }

    /// The GETs that may list it: where it is created, on its collection, and on that in the
    /// plural.
    fn lists(&self, origin: &Route<'a>) -> Vec<&'a Operation> {
        let routes = &self.context.routes;
        let mut paths = vec![origin.stem(), self.route.stem()];
        if is_keyed_collection(self.context, origin)
            && let Some(keyed) = keyed_collection(self.context, self.route)
        {
            paths.insert(0, keyed);
        }
        let mut lists: Vec<_> = paths
            .iter()
            .filter_map(|it| routes.find(it, Method::Get))
            .collect();
        if let [parent @ .., Segment::Word(word)] = self.route.stem() {
            lists.extend(routes.find_below(parent, &plural(word), Method::Get));
        }
        lists
    }

    fn details(&self) -> Option<&'a Operation> {
        let mut words = DETAIL_PATHS.split(' ');
        words.find_map(|it| self.below(it, Method::Get))
    }

    /// A GET at another path that takes the same parameters and answers with the object that create
    /// does.
    fn read_elsewhere(&self, create: &'a Operation) -> Option<&'a Operation> {
        let object =
            |operation| payload::response(&self.context.shapes, operation, &self.route.noun, &[]);
        let made = object(create);
        self.namesakes()
            .filter(|other| other.is_item() && other.parameters() == self.route.parameters())
            .filter(|other| !other.has(Method::Delete))
            .filter_map(|other| other.get(Method::Get))
            .find(|get| object(get).is_like(&made))
    }

    /// The routes with the same noun. The limit keeps inference from taking quadratic time.
    pub fn namesakes(&self) -> impl Iterator<Item = &'c Route<'a>> {
        self.context.routes.about(&self.route.noun).take(200)
    }

    pub fn on_item(&self, method: Method) -> Option<&'a Operation> {
        self.context.routes.find(&self.route.segments, method)
    }

    pub fn on_collection(&self, method: Method) -> Option<&'a Operation> {
        self.context.routes.find(self.route.stem(), method)
    }

    fn below(&self, word: &str, method: Method) -> Option<&'a Operation> {
        self.context
            .routes
            .find_below(&self.route.segments, word, method)
    }
}

fn only_creates(write: &Operation) -> bool {
    let purpose = purpose(write);
    (purpose.has(CREATES) || purpose.has("enable")) && !purpose.has(CHANGES) && !purpose.has(SETS)
}

/// A POST on an item changes it if it says so, or says nothing.
fn may_change(post: &Operation) -> bool {
    let purpose = purpose(post);
    post.summary.is_empty() || [CHANGES, SETS, "post"].iter().any(|it| purpose.has(it))
}
