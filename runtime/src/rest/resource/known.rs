//! What is known of an object that is in state, and whether a read shows that same object.

use super::answer::Read;
use super::fingerprint::{self, Comparison};
use super::remote::Case;
use crate::Value;
use crate::rest::codec::text;
use crate::rest::model::Role;
use crate::rest::reconcile::{Fingerprint, Leniency, Origin, Stored, loosely_same, shows};
use crate::rest::resolved::Resource;

#[derive(Clone, Default)]
pub(super) struct Known {
    pub address: Value,
    /// Where it may be instead, after a rename that was not confirmed.
    pub other_address: Option<Value>,
    pub fingerprint: Fingerprint,
    /// The object as the server last showed it.
    pub shown: Value,
    pub case: Case,
    pub list_refusal: Option<u16>,
}

impl Known {
    pub fn of(resource: &Resource, stored: &Stored) -> Self {
        let (root, private) = (&resource.root, &stored.private);
        let (mut address, shown) = (stored.address(), stored.echo(root));
        let mut fingerprint = private.fingerprint.clone();
        let mut case = Case::Exact;
        if fingerprint == Fingerprint::default() {
            fingerprint = fingerprint::in_state(root, &stored.state);
            for key in resource
                .identity()
                .filter(|it| !resource.read.uses(it.name()))
            {
                // Its echo says how the server spells it, if anything does.
                let (own, echo) = (address.get(key.name()), shown.get(key.name()));
                if echo.is_null() || private.origin == Origin::Importing {
                    case = Case::Any;
                } else if loosely_same(own, echo) {
                    address.set(key.name(), echo);
                }
            }
        }
        Self {
            address,
            other_address: stored.other_address(),
            fingerprint,
            shown,
            case,
            list_refusal: private.list_refusal,
        }
    }

    /// An object of which nothing else is known.
    pub fn only_at(address: &Value) -> Self {
        Self {
            address: address.clone(),
            ..Self::default()
        }
    }

    /// The same object, at another address.
    pub fn at(&self, address: &Value) -> Self {
        let mut moved = self.clone();
        (moved.address, moved.fingerprint.key) = (address.clone(), None);
        moved
    }

    /// The same object, as `read` has found it.
    pub fn as_found(&self, read: &Read) -> Self {
        Self {
            address: read.address.clone(),
            fingerprint: read.fingerprint.clone(),
            ..self.clone()
        }
    }

    pub fn compare(&self, read: &Read) -> Comparison {
        Comparison::of(&self.fingerprint, &read.fingerprint)
    }

    /// Whether `read` has the arguments that the object last had, apart from its address.
    pub fn has_same_arguments(&self, resource: &Resource, read: &Read) -> bool {
        let mut arguments = resource.root.arguments().filter(|it| !it.identity);
        arguments.all(|node| {
            let [before, now] = [&self.shown, &read.object].map(|it| it.get(node.name()));
            shows(node.shape(), before, now, Leniency::Reading)
        })
    }

    /// Whether `read` has another name, where that is not its address.
    pub fn has_other_name(&self, resource: &Resource, read: &Read) -> bool {
        let names = resource.root.with_role(Role::Name);
        names.iter().find(|it| !it.identity).is_some_and(|node| {
            let [before, now] = [&self.shown, &read.object].map(|it| text(it.get(node.name())));
            before.zip(now).is_some_and(|(before, now)| before != now)
        })
    }
}
