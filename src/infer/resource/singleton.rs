//! Finds the operations of a resource that no collection makes.

use super::lifecycle::{CHANGES, CREATES, Lifecycle, SETS, is_query};
use crate::infer::context::{Context, purpose};
use crate::infer::payload::{parameter_field, shared};
use crate::infer::route::{Route, outline};
use crate::spec::{Method, Operation, Status};
use crate::words::{among, last_word};

/// Words that end the path of settings.
const SETTINGS: &str = "config configuration settings setting preferences options policy tune";

impl<'a> Context<'a> {
    /// A path that holds one object, or an item that nothing creates.
    pub(super) fn singleton_lifecycle<'c>(
        &'c self,
        route: &'c Route<'a>,
    ) -> Option<Lifecycle<'a, 'c>> {
        let get = route.get(Method::Get)?;
        let has_items = !route.is_item() && self.routes.items_of(route).next().is_some()
            || self.is_keyed_collection(route);
        let (post, put, delete) = (
            route.get(Method::Post),
            route.get(Method::Put),
            route.get(Method::Delete),
        );
        let read = self.response(get, &route.noun(), &[]);
        let is_list = self.listing(get).is_some();
        let is_settings = among(last_word(route.last_word()), SETTINGS)
            || route.words().any(|word| among(word, "config settings"));
        let writes_it = |write: &&'a Operation| {
            let Ok(request) = self.request(write) else {
                return false;
            };
            let request = self.unwrapped(request, &route.noun(), &read);
            let is_post = write.method == Method::Post;
            if is_post
                && (crate::infer::action::is_verb(route.last_word())
                    || has_items
                    || is_list
                    || is_query(route, write))
                || request.payload.pointer == "/0"
                || (is_list || read.fields.is_empty()) && purpose(write).has("append appends")
            {
                false
            } else if request.is_opaque() {
                let form = request.payload.shape.form;
                !is_post
                    && !has_items
                    && form == read.shape.form
                    && form != crate::infer::shape::Form::Any
                    && post.is_none()
            } else if read.fields.is_empty() {
                let has_answer = get
                    .responses
                    .iter()
                    .any(|response| response.status == Status::Code(200));
                has_answer
                    && !request.payload.fields.is_empty()
                    && !is_list
                    && (!has_items || post.is_none())
                    && (!is_post || is_settings || delete.is_some() || route.is_item())
            } else {
                let common = shared(&request.payload.fields, &read.fields);
                common > 0
                    && (!is_post || common * 2 >= request.payload.fields.len() || is_settings)
                    && !(has_items && post.is_some())
            }
        };
        let mut updates: Vec<_> = [route.get(Method::Patch), put, post]
            .into_iter()
            .flatten()
            .filter(writes_it)
            .collect();
        let lifecycle = |create, updates, delete, reason| {
            Some(Lifecycle {
                item: route,
                create,
                read: Some(get),
                updates,
                delete,
                lists: Vec::new(),
                reason,
                is_secondary: false,
            })
        };
        let is_bare = |write: &&Operation| {
            write.body.is_none() && delete.is_some() && !has_items && !is_list && !route.is_item()
        };
        if let Some(link) = put.filter(is_bare) {
            return lifecycle(
                Some(link),
                Vec::new(),
                delete,
                "PUT and DELETE with no body turn it on and off",
            );
        }
        let makes_it = |post: &&Operation| {
            purpose(post).has(CREATES) && !purpose(post).has(CHANGES) && !purpose(post).has(SETS)
        };
        // `GET /widget?id=` and `DELETE /widget?id=` need what only the POST's answer can give.
        let gives_key = |post: &&'a Operation| {
            let needs = |operation, name: &str| {
                self.open_parameters(operation)
                    .any(|it| it.required && it.name == name)
            };
            self.open_parameters(get).any(|key| {
                key.required
                    && delete.is_some_and(|delete| needs(delete, &key.name))
                    && !needs(post, &key.name)
                    && read.field(&parameter_field(key).name).is_some()
            })
        };
        if let Some(create) = post
            .filter(writes_it)
            .filter(|post| makes_it(post) || put.is_some() && gives_key(post))
            .filter(|_| delete.is_some())
        {
            updates.retain(|update| update.method != Method::Post);
            return lifecycle(
                Some(create),
                updates,
                delete,
                "POST and DELETE on one path make and remove it",
            );
        }
        updates.retain(|update| update.method != Method::Post || !makes_it(update) || is_settings);
        // The resource did not make the object, so its DELETE is used only where that resets settings.
        let is_whole_object = route.is_item()
            || route
                .words()
                .filter(|word| !crate::infer::naming::is_noise(word))
                .count()
                < 2
            || route.last_word() == "me";
        let delete = delete.filter(|delete| {
            !has_items && (!is_whole_object || is_settings || purpose(delete).has("reset resets"))
        });
        let reason = "it can be read and written but not created, so it is a singleton";
        if updates.is_empty() {
            None
        } else {
            lifecycle(None, updates, delete, reason)
        }
    }

    /// The outline of the nearest path above this one that ends in a parameter, or that is a singleton's.
    pub(super) fn owners(route: &Route) -> impl Iterator<Item = String> {
        (1..route.segments.len())
            .rev()
            .map(|end| outline(&route.segments[..end]))
    }
}
