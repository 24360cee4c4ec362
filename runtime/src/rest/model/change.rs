//! The calls that a resource makes besides its create, read, update and delete.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::call::Call;

records! {
    macro change_records;

    /// Calls of their own that change some of a resource's arguments in place.
    ///
    /// It has `call`, or `set`, or `add`, with what undoes each. They are made after `update`, in
    /// the order of the entries, and only for arguments that change. What none of them can do
    /// replaces the object.
    pub struct Change {
        /// The top-level arguments that it changes, and the modifiers that it sends.
        attributes: Vec<String> => texts, Custom;
        /// The call that takes their new values.
        call: Option<Call> => value(Call), Custom;
        /// The call that turns a flag on. For any other argument it is the same as `call`.
        set: Option<Call> => value(Call), Custom;
        /// The call that turns a flag off, or clears any other argument.
        unset: Option<Call> => value(Call), Custom;
        /// The call that adds an element to a list or set, or attaches a single value. A last
        /// placeholder that names no attribute stands for the element.
        add: Option<Call> => value(Call), Custom;
        /// The call that changes an element in place. It is used when the part of the element that `remove`
        /// sends stays the same. Without it, the element is removed and added again.
        edit: Option<Call> => value(Call), Custom;
        /// The call that removes an element, or detaches a single value. It comes before `add`.
        remove: Option<Call> => value(Call), Custom;
        /// Values that the body of each of these calls holds, by field.
        constants: BTreeMap<String, Json> => entry(Json), Compatible;
        /// Sends the arguments in `update` first. This entry's calls are made only if a read then does not
        /// show the change.
        fallback: bool => flag, Compatible;
    }
    /// A change with no calls yet.
    pub fn new();

    /// A further read, which supplies attributes that `read` does not show.
    pub struct FurtherRead {
        /// The call. If it finds nothing, the attributes are null and the object still exists.
        call: Call => new, Custom;
        /// The top-level attributes that lie in its answer.
        attributes: Vec<String> => texts, Custom;
    }
    /// A read that supplies nothing yet.
    pub fn new(call: Call);
}

impl Change {
    /// The calls that it has, by their keys.
    pub fn calls(&self) -> impl Iterator<Item = (&'static str, &Call)> {
        let all = [
            ("call", &self.call),
            ("set", &self.set),
            ("unset", &self.unset),
            ("add", &self.add),
            ("edit", &self.edit),
            ("remove", &self.remove),
        ];
        (all.into_iter()).filter_map(|(key, call)| Some((key, call.as_ref()?)))
    }

    /// Its attributes and its calls, to change.
    pub fn parts_mut(&mut self) -> (&mut Vec<String>, impl Iterator<Item = &mut Call>) {
        let all = [
            &mut self.call,
            &mut self.set,
            &mut self.unset,
            &mut self.add,
            &mut self.edit,
            &mut self.remove,
        ];
        (&mut self.attributes, all.into_iter().flatten())
    }
}
