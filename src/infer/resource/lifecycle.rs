//! Finds the operations that could make up a resource, from the shape of paths.

use crate::infer::context::{Context, purpose};
use crate::infer::payload::parameter_field;
use crate::infer::route::{Route, Segment, is_lookup};
use crate::spec::{Method, Operation, Status};
use crate::words::{among, has_word, is_plural, last_word, plural};

pub(super) const CREATES: &str =
    "create creates add adds new register registers upsert provision insert";
pub(super) const CHANGES: &str =
    "update updates edit edits modify modifies change changes patch replace replaces rename";
pub(super) const SETS: &str =
    "set sets write writes configure configures manage put save store upsert tune";

#[derive(Clone)]
pub struct Lifecycle<'a, 'c> {
    /// The path that addresses one object.
    pub item: &'c Route<'a>,
    /// `None` for a singleton.
    pub create: Option<&'a Operation>,
    /// `None` if only the list shows the object.
    pub read: Option<&'a Operation>,
    pub updates: Vec<&'a Operation>,
    pub delete: Option<&'a Operation>,
    pub lists: Vec<&'a Operation>,
    pub reason: &'static str,
    /// The object has another resource, made at another path.
    pub is_secondary: bool,
}

/// A POST that only asks.
pub fn is_query(route: &Route, operation: &Operation) -> bool {
    let prose = purpose(operation);
    let opens_so = prose.words().next().is_some_and(|word| {
        among(
            word,
            "list lists search searches query get retrieve fetch find",
        )
    });
    operation.method == Method::Post
        && (opens_so || among(last_word(route.last_word()), "search list query filter"))
        && !prose.has(CREATES)
}

impl<'a> Context<'a> {
    /// The ways in which an item could be managed, best first.
    pub(super) fn item_lifecycles<'c>(&'c self, item: &'c Route<'a>) -> Vec<Lifecycle<'a, 'c>> {
        let on_item = |method| self.routes.find(&item.segments, method);
        let (delete, get) = (on_item(Method::Delete), on_item(Method::Get));
        let mut lifecycles = Vec::new();
        for (create, reason) in self.creators(item, get) {
            let mut updates: Vec<_> = [Method::Patch, Method::Put, Method::Post]
                .into_iter()
                .filter_map(on_item)
                .collect();
            let others = updates.len() > 1;
            updates.retain(|&update| {
                let prose = purpose(update);
                let only_creates = (prose.has(CREATES) || prose.has("enable"))
                    && !prose.has(CHANGES)
                    && !prose.has(SETS);
                match update.method {
                    _ if update.body.is_none() && self.open_parameters(update).next().is_none() => {
                        false
                    }
                    Method::Post if std::ptr::eq(update, create) => !only_creates,
                    Method::Post => {
                        prose.has(CHANGES)
                            || prose.has(SETS)
                            || prose.has("post")
                            || update.summary.is_empty()
                    }
                    _ => !(std::ptr::eq(update, create) && only_creates && others),
                }
            });
            let beside = |word: &str| {
                self.routes.find(
                    &[&item.segments[..], &[Segment::Word(word.into())]].concat(),
                    Method::Post,
                )
            };
            let on_collection = [Method::Put, Method::Patch]
                .into_iter()
                .filter_map(|method| self.routes.find(item.stem(), method));
            if updates.is_empty() {
                updates.extend(
                    beside("update")
                        .into_iter()
                        .chain(on_collection.filter(|update| !std::ptr::eq(*update, create))),
                );
            }
            if delete.is_none()
                && (updates.is_empty() || get.is_none() || self.routes.of(create).is_item())
                && beside("delete").is_none()
            {
                continue;
            }
            let collections = [self.routes.of(create).stem(), item.stem()];
            let keyed = self.keyed_collection(item);
            let mut lists: Vec<_> = (keyed
                .iter()
                .filter(|_| self.is_keyed_collection(self.routes.of(create))))
            .chain(&collections)
            .filter_map(|stem| self.routes.find(stem, Method::Get))
            .collect();
            if let Some((Segment::Word(word), parent)) = item.stem().split_last() {
                lists.extend(self.routes.find(
                    &[parent, &[Segment::Word(plural(word))]].concat(),
                    Method::Get,
                ));
            }
            // Where the item's GET downloads its contents, the list describes it.
            let is_download = get.is_some_and(|get| self.foreign_answer(get).is_some())
                && !self.routes.of(create).is_item();
            let read = get
                .or_else(|| self.reader(item, create))
                .filter(|_| !is_download);
            let delete = delete.or_else(|| beside("delete"));
            lifecycles.push(Lifecycle {
                item,
                create: Some(create),
                read,
                updates,
                delete,
                lists,
                reason,
                is_secondary: false,
            });
        }
        lifecycles
    }

    /// The path that lists items with several keys: `/fields/{table}` for `/fields/{table}/{name}`.
    fn keyed_collection<'c>(&self, item: &'c Route<'a>) -> Option<&'c [Segment<'a>]> {
        let (_, above) = item.segments.split_last()?;
        let is_keyed = above.len() > item.stem().len();
        let get = self.routes.find(above, Method::Get).filter(|_| is_keyed)?;
        self.listing(get).map(|_| above)
    }

    /// Whether a path that ends in a parameter is no item, so that its POST adds one and its DELETE removes many.
    pub(super) fn is_keyed_collection(&self, route: &Route<'a>) -> bool {
        let below = || [&route.segments[..], &[Segment::Parameter("")]].concat();
        route.is_item()
            && route.has(Method::Post)
            && !route.has(Method::Put)
            && (self.routes.find(&below(), Method::Delete))
                .map(|delete| self.routes.of(delete))
                .is_some_and(|item| {
                    item.has(Method::Get)
                        && !item.has(Method::Post)
                        && self.keyed_collection(item).is_some()
                })
    }

    fn creators(
        &self,
        item: &Route<'a>,
        get: Option<&'a Operation>,
    ) -> Vec<(&'a Operation, &'static str)> {
        let mut found = Vec::new();
        let stem = item.stem();
        let post = |segments: &[Segment<'a>]| {
            self.routes
                .find(segments, Method::Post)
                .filter(|post| !is_query(self.routes.of(post), post))
        };
        let on_item = self
            .routes
            .find(&item.segments, Method::Post)
            .filter(|post| {
                !is_query(item, post)
                    && !self.is_keyed_collection(item)
                    && !purpose(post).words().next().is_some_and(|word| {
                        among(word, "execute run trigger invoke send start test")
                    })
            });
        let says = |operation, words| purpose(operation).has(words);
        found.extend(
            on_item
                .filter(|post| says(post, CREATES) && !says(post, CHANGES))
                .map(|post| (post, "POST on its own path creates it")),
        );
        let is_deeper = item.segments.len() > stem.len() + 1
            && self
                .routes
                .find(&item.segments[..stem.len() + 1], Method::Delete)
                .is_some();
        let on_collection = (self.keyed_collection(item).and_then(post))
            .filter(|post| self.is_keyed_collection(self.routes.of(post)))
            .or_else(|| post(stem).filter(|_| !is_deeper && !stem.is_empty()));
        found.extend(on_collection.map(|post| (post, "POST on the collection creates it")));
        let verbs = ["create", "new", "add"].map(|verb| Segment::Word(verb.into()));
        let mut nearby: Vec<_> = verbs
            .iter()
            .map(|verb| [stem, std::slice::from_ref(verb)].concat())
            .collect();
        if let Some((Segment::Word(word), parent)) = stem.split_last() {
            nearby.extend(
                [plural(word), item.noun()].map(|word| [parent, &[Segment::Word(word)]].concat()),
            );
            nearby.extend(
                is_lookup(word)
                    .then(|| parent.to_vec())
                    .filter(|_| word.ends_with("id")),
            );
        }
        found.extend(
            nearby
                .iter()
                .filter(|path| *path != stem)
                .filter_map(|path| post(path))
                .map(|post| (post, "a POST beside the collection creates it")),
        );
        let key = crate::infer::call::path_parameters(item.operations[0]).pop();
        let is_assigned = key.is_some_and(|key| {
            among(
                last_word(&parameter_field(key).name),
                "id uuid gid sid pk uid identifier number",
            )
        });
        let upserts = [on_item, item.get(Method::Put)]
            .into_iter()
            .flatten()
            .filter(|write| {
                let answers_created = write
                    .responses
                    .iter()
                    .any(|response| response.status == Status::Code(201));
                let only_changes = says(write, CHANGES) && !says(write, SETS);
                let is_link = write.body.is_none() && write.method == Method::Put;
                // With a POST that makes it elsewhere, a write to an id can only change it.
                answers_created
                    || says(write, CREATES)
                    || is_link
                    || (on_collection.is_none() || !is_assigned)
                        && !(only_changes && (is_assigned || on_collection.is_some()))
            });
        let (sure, unsure): (Vec<_>, Vec<_>) =
            upserts.partition(|write| !is_assigned || write.body.is_none() || says(write, CREATES));
        let upsert = |write| (write, "a write to its own path creates it");
        let put = self
            .routes
            .find(stem, Method::Put)
            .filter(|put| says(put, CREATES) && on_collection.is_none());
        let elsewhere = if found.is_empty() && !sure.iter().any(|write| write.body.is_none()) {
            self.creators_elsewhere(item, get)
        } else {
            Vec::new()
        };
        found.extend(
            elsewhere
                .into_iter()
                .map(|post| (post, "a POST at another path returns the same object")),
        );
        found.extend(sure.into_iter().chain(unsure).map(upsert));
        found.extend(put.map(|put| (put, "PUT on the collection creates it")));
        found
    }

    /// POSTs to other collections of the same noun, that have no items of their own and answer with this object.
    fn creators_elsewhere(
        &self,
        item: &Route<'a>,
        get: Option<&'a Operation>,
    ) -> Vec<&'a Operation> {
        let noun = item.noun();
        let Some(read) = get.map(|get| self.response(get, &noun, &[])) else {
            return Vec::new();
        };
        let has_own_items = |route| {
            self.routes
                .items_of(route)
                .any(|own| own.get(Method::Get).is_some_and(|get| !get.deprecated))
        };
        let routes = self.routes.about(&noun).take(200).filter(|route| {
            let is_collection = !route.is_item()
                && !route.has(Method::Delete)
                && (is_plural(route.last_word()) || route.parameters().is_empty());
            is_collection
                && !route.words().any(|word| has_word(word, "test debug"))
                && !has_own_items(route)
        });
        let posts = routes.filter_map(|route| Some((route, route.get(Method::Post)?)));
        let mut posts: Vec<_> = posts
            .filter(|(route, post)| {
                let made = self.response_like(post, &noun, &read);
                let written = self
                    .request(post)
                    .map(|request| self.unwrapped(request, &noun, &read).payload.fields)
                    .unwrap_or_default();
                // A POST that only names an existing object attaches it, and destroying would then delete what it did not make.
                let describes_it = written.iter().any(|field| {
                    !super::key::is_id(&field.name) && read.field(&field.name).is_some()
                });
                !is_query(route, post)
                    && made.is_like(&read)
                    && !made.pointer.ends_with("/0")
                    && describes_it
            })
            .collect();
        let wanted = item.parameters().len() - 1;
        posts.sort_by_key(|(route, post)| {
            (
                post.deprecated,
                !route.has(Method::Get),
                route.parameters().len() < wanted,
                route.segments.len(),
            )
        });
        posts.into_iter().map(|(_, post)| post).collect()
    }

    /// A GET at another path that takes the same parameters and answers with the object that create does.
    fn reader(&self, item: &Route<'a>, create: &'a Operation) -> Option<&'a Operation> {
        let noun = item.noun();
        let made = self.response(create, &noun, &[]);
        let below = |word: &str| {
            self.routes.find(
                &[&item.segments[..], &[Segment::Word(word.into())]].concat(),
                Method::Get,
            )
        };
        let details = ["json", "details", "info", "inspect"]
            .into_iter()
            .find_map(below);
        let routes = self
            .routes
            .about(&noun)
            .take(200)
            .filter(|route| route.is_item() && route.parameters() == item.parameters());
        details.or_else(|| {
            routes
                .filter(|route| !route.has(Method::Delete))
                .filter_map(|route| route.get(Method::Get))
                .find(|get| self.response(get, &noun, &[]).is_like(&made))
        })
    }
}
