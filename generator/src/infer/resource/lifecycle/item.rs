//! The operations that may create an item, and the read, updates, delete and lists of each.

use std::ptr;

use super::keyed::{is_keyed_collection, keyed_collection};
use super::{Lifecycle, kinds, removal};
use crate::infer::call;
use crate::infer::context::Context;
use crate::infer::key::is_id;
use crate::infer::operation::{has_status, is_query, parameter_name, path_parameters, purpose};
use crate::infer::payload::{self, Payload};
use crate::infer::route::{Route, Segment, below, is_lookup};
use crate::infer::shape::Field;
use crate::infer::vocabulary::{
    ASSIGNED_KEYS, CHANGES, CREATE_PATHS, CREATES, DETAIL_PATHS, QUERY_PATHS, RUNS, SETS,
};
use crate::spec::{Method, Operation};
use crate::words::{among, has_word, is_plural, last_word, plural};

/// The ways in which an item could be managed, best first.
pub fn of_item<'a, 'c>(context: &'c Context<'a>, route: &'c Route<'a>) -> Vec<Lifecycle<'a, 'c>> {
    let shared = kinds::shared_item(context, route);
    let get = context.routes.find(&route.segments, Method::Get);
    let item = Item {
        context,
        route,
        shared,
        get: get.or_else(|| shared?.get(Method::Get)),
    };
    let (own_post, collection_post) = (item.own_post(), item.collection_post());
    let creating_post = own_post.filter(|post| {
        let purpose = purpose(post);
        purpose.has(CREATES) && !purpose.has(CHANGES)
    });
    let nearby = item.nearby_posts();
    let upserts = item.upserts(own_post, collection_post);
    let has_post = creating_post.or(collection_post).is_some() || !nearby.is_empty();
    let put = item
        .on_collection(Method::Put)
        .filter(|put| collection_post.is_none() && purpose(put).has(CREATES));
    let mut found = Vec::new();
    let mut add = |creates: &[&'a Operation], reason| {
        found.extend(creates.iter().filter_map(|it| item.lifecycle(it, reason)));
    };
    add(creating_post.as_slice(), "POST on its own path creates it");
    add(
        collection_post.as_slice(),
        "POST on the collection creates it",
    );
    let (stated, upserts): (Vec<_>, Vec<_>) = (upserts.into_iter())
        .partition(|it| !nearby.is_empty() && !item.has_assigned_key() && only_creates(it));
    add(&stated, "a write to its own path creates it");
    add(&nearby, "a POST beside the collection creates it");
    if !has_post && upserts.iter().all(|write| write.body.is_some()) {
        add(
            &item.posts_elsewhere(),
            "a POST at another path returns the same object",
        );
    }
    add(&upserts, "a write to its own path creates it");
    add(put.as_slice(), "PUT on the collection creates it");
    if !has_post && (found.is_empty() || item.has_assigned_key()) {
        found.splice(..0, item.kinds());
    }
    found
}

/// A path that ends in a parameter.
struct Item<'a, 'c> {
    context: &'c Context<'a>,
    route: &'c Route<'a>,
    /// The item of its family, if it is one kind of several.
    shared: Option<&'c Route<'a>>,
    get: Option<&'a Operation>,
}

impl<'a, 'c> Item<'a, 'c> {
    /// A lifecycle for each kind that has a create of its own.
    fn kinds(&self) -> Vec<Lifecycle<'a, 'c>> {
        let creates = kinds::creates(self.context, self.route);
        let of_kind = |&create: &&'a Operation| {
            let others = creates.iter().filter(|it| !ptr::eq(**it, create));
            Some(Lifecycle {
                other_kinds: others.copied().collect(),
                ..self.lifecycle(
                    create,
                    "a POST under the collection creates this kind of it",
                )?
            })
        };
        creates.iter().filter_map(of_kind).collect()
    }

    fn has_assigned_key(&self) -> bool {
        let key = path_parameters(self.route.operations[0]).pop();
        key.is_some_and(|it| among(last_word(&parameter_name(it)), ASSIGNED_KEYS))
    }

    /// The POST at a path, unless it only asks.
    fn post_at(&self, path: &[Segment<'a>]) -> Option<&'a Operation> {
        let routes = &self.context.routes;
        routes
            .find(path, Method::Post)
            .filter(|post| !is_query(routes.of(post), post))
    }

    /// The POST on the item itself, if it writes the item.
    fn own_post(&self) -> Option<&'a Operation> {
        let post = self.on_item(Method::Post)?;
        let does_other = is_query(self.route, post)
            || is_keyed_collection(self.context, self.route)
            || purpose(post).opens_with(RUNS);
        (!does_other).then_some(post)
    }

    /// The POST on its collection, unless that makes the object which this one lies under.
    fn collection_post(&self) -> Option<&'a Operation> {
        let (context, path, stem) = (self.context, &self.route.segments, self.route.stem());
        if let Some(keyed) = keyed_collection(context, self.route)
            && let Some(post) = self.post_at(keyed)
            && is_keyed_collection(context, context.routes.of(post))
        {
            return Some(post);
        }
        let is_deletable = |path| context.routes.find(path, Method::Delete).is_some();
        let first_key = stem.len() + 1;
        let is_deeper = path.len() > first_key && is_deletable(&path[..first_key]);
        if is_deeper || stem.is_empty() {
            return None;
        }
        self.post_at(stem)
    }

    /// `/volumes/create`, the collection in its other number, or `/users` for `/users/by-id/{id}`.
    fn nearby_posts(&self) -> Vec<&'a Operation> {
        let stem = self.route.stem();
        let mut paths = Vec::from_iter(CREATE_PATHS.split(' ').map(|verb| below(stem, verb)));
        if let [parent @ .., Segment::Word(word)] = stem {
            paths.push(below(parent, &plural(word)));
            paths.push(below(parent, &self.route.noun));
            if is_lookup(word) && word.ends_with("id") {
                paths.push(parent.to_vec());
            }
        }
        paths
            .iter()
            .filter(|path| *path != stem)
            .filter_map(|path| self.post_at(path))
            .collect()
    }

    /// The writes to the item's own path that may make it, the surer first.
    fn upserts(
        &self,
        own_post: Option<&'a Operation>,
        collection_post: Option<&Operation>,
    ) -> Vec<&'a Operation> {
        let is_assigned = self.has_assigned_key();
        let mut sure = Vec::new();
        let mut unsure = Vec::new();
        for write in own_post.into_iter().chain(self.route.get(Method::Put)) {
            let purpose = purpose(write);
            let is_link = write.body.is_none() && write.method == Method::Put;
            let says_so = purpose.has(CREATES) || has_status(write, 201) || is_link;
            let may_create = match (is_assigned, collection_post.is_some()) {
                // With a POST that makes it elsewhere, a write to an id can only change it.
                (true, true) => false,
                (false, false) => true,
                _ => !purpose.has(CHANGES) || purpose.has(SETS),
            };
            if !says_so && !may_create {
                continue;
            }
            if !is_assigned || write.body.is_none() || purpose.has(CREATES) {
                sure.push(write);
            } else {
                unsure.push(write);
            }
        }
        [sure, unsure].concat()
    }

    /// POSTs to other collections of the same noun, that have no items of their own and answer with
    /// this object.
    fn posts_elsewhere(&self) -> Vec<&'a Operation> {
        let Some(get) = self.get else {
            return Vec::new();
        };
        let read = payload::response(&self.context.shapes, get, &self.route.noun, &[]);
        let mut posts: Vec<_> = self
            .namesakes()
            .filter(|route| self.is_collection_without_items(route))
            .filter_map(|route| Some((route, route.get(Method::Post)?)))
            .filter(|(route, post)| !is_query(route, post) && self.makes(post, &read))
            .collect();
        let parents = self.route.parameters().len() - 1;
        posts.sort_by_key(|(route, post)| {
            let lacks_parents = route.parameters().len() < parents;
            (
                post.deprecated,
                !route.has(Method::Get),
                lacks_parents,
                route.segments.len(),
            )
        });
        posts.into_iter().map(|(_, post)| post).collect()
    }

    fn is_collection_without_items(&self, route: &Route) -> bool {
        let is_read = |item: &Route| item.get(Method::Get).is_some_and(|get| !get.deprecated);
        !route.is_item()
            && !route.has(Method::Delete)
            && (is_plural(route.last_word()) || route.parameters().is_empty())
            && !route.words().any(|word| has_word(word, "test debug"))
            && !self.context.routes.items_of(route).any(is_read)
    }

    /// Whether a POST describes an object like `read`, and answers with it.
    fn makes(&self, post: &Operation, read: &Payload<'a>) -> bool {
        let (shapes, noun) = (&self.context.shapes, &self.route.noun);
        let made = payload::response_like(shapes, post, noun, read);
        if !made.is_like(read) || made.is_in_array() {
            return false;
        }
        // A POST that only names an existing object attaches it, and destroying would then delete
        // what it did not make.
        let describes_it = |field: &Field| !is_id(&field.name) && read.field(&field.name).is_some();
        payload::request_like(shapes, post, noun, read)
            .is_ok_and(|request| request.payload.fields.iter().any(describes_it))
    }

    /// With no delete, an object must be posted to a collection, read and updated to be a resource.
    fn lifecycle(&self, create: &'a Operation, reason: &'static str) -> Option<Lifecycle<'a, 'c>> {
        let origin = self.context.routes.of(create);
        let updates = self.updates(create);
        let delete = self
            .on_item(Method::Delete)
            .or_else(|| self.below("delete", Method::Post))
            .or_else(|| self.shared?.get(Method::Delete))
            .or_else(|| removal::on_collection(self.context, self.route));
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
            create: Some(create),
            read,
            updates,
            delete,
            lists: self.lists(origin),
            ..Lifecycle::new(self.route, reason)
        })
    }

    /// The writes on the item, or failing those, `…/update`, the writes on the collection, and a
    /// create that can be told to update.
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
            updates.extend(call::upsert_switch(self.context, create).map(|_| create));
        }
        updates
    }

    /// The GETs that may list it: where it is created, on its collection, and on that in the
    /// plural. Then the POSTs such as `…/filter` that need no input.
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
            lists.extend(routes.find(&below(parent, &plural(word)), Method::Get));
        }
        let needs_input = |post: &Operation| {
            payload::request(&self.context.shapes, post)
                .map_or(true, |it| it.payload.fields.iter().any(|it| it.required))
        };
        let queries = QUERY_PATHS
            .split(' ')
            .map(|it| below(self.route.stem(), it));
        let posts = queries.filter_map(|it| routes.find(&it, Method::Post));
        lists.extend(posts.filter(|it| is_query(routes.of(it), it) && !needs_input(it)));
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
    fn namesakes(&self) -> impl Iterator<Item = &'c Route<'a>> {
        self.context.routes.about(&self.route.noun).take(200)
    }

    fn on_item(&self, method: Method) -> Option<&'a Operation> {
        self.context.routes.find(&self.route.segments, method)
    }

    fn on_collection(&self, method: Method) -> Option<&'a Operation> {
        self.context.routes.find(self.route.stem(), method)
    }

    fn below(&self, word: &str, method: Method) -> Option<&'a Operation> {
        let path = below(&self.route.segments, word);
        self.context.routes.find(&path, method)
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
