//! One attribute from its fields: who sets it, its type, and how it behaves.

use std::rc::Rc;

use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

use super::constraints::{allow_more, constrain};
use super::kind::{Sides, kind};
use super::{Slot, stated, traits};
use crate::annotations::Fact;
use crate::infer::secrets::secret;
use crate::infer::shape::{Field, Form, Shape, Shapes};
use crate::words::{abridge, fold, snake, without_schema_name};

/// What is known about the object that some slots belong to.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    /// It belongs to a managed resource.
    pub managed: bool,
    /// An argument that update does not take forces replacement.
    pub replaces: bool,
    /// The read's fields are known, so one that is missing is not returned.
    pub read_known: bool,
    /// Create's schema is also the answers'.
    pub create_is_shared: bool,
    pub update_is_shared: bool,
    /// A write's body can hold a file.
    pub uploads: bool,
    /// The update is a PUT.
    pub is_put: bool,
    /// It lies deep in a named schema, whose prose may speak of another use.
    pub is_borrowed: bool,
    /// Annotations say what is the server's, so what create takes is not guessed to be.
    pub is_annotated: bool,
}

/// The object that has an attribute.
pub(super) struct Owner {
    pub noun: String,
    pub is_top: bool,
    /// Create does not take it.
    pub is_update_only: bool,
}

/// A slot's attribute, the shapes inside its collections, and the reasons for it.
pub(super) fn attribute<'a>(
    shapes: &Shapes<'a>,
    slot: &Slot,
    scope: Scope,
    owner: &Owner,
) -> (Attribute, Sides<'a>, Vec<String>) {
    let Some(view) = View::new(shapes, slot, scope, owner.is_top) else {
        let attribute = Attribute::new(&slot.name, Kind::Any);
        return (attribute, Sides::default(), Vec::new());
    };
    let mut reasons = Vec::new();
    let (kind, inner) = view.kind(shapes);
    let mut attribute = Attribute::new(&slot.name, kind);
    view.locate(&mut attribute);
    attribute.description = view.description();
    if view.is_output()
        && let Some(why) = view.server_owned
    {
        reasons.push(format!("computed: {why}"));
    }
    let why_secret = |shape: &Rc<Shape>| {
        // An annotation may have given it a name that says less than its key.
        let by_key = || {
            let key = shape.stated(Fact::Name).map(|_| snake(&view.field.field))?;
            secret(shapes, &key, shape, &owner.noun)
        };
        secret(shapes, &view.field.name, shape, &owner.noun).or_else(by_key)
    };
    if let Some(why) = view
        .sides
        .iter()
        .chain(&view.sides.created)
        .find_map(why_secret)
    {
        attribute.sensitive = true;
        reasons.push(format!("sensitive: {why}"));
    }
    if view.is_output() {
        view.make_output(&mut attribute, &mut reasons);
    } else {
        if view.is_required(owner.is_update_only) {
            // Terraform takes null for unset. At a resource's top, its calls send the null.
            attribute.null_if_unset = view.shape.nullable && !(owner.is_top && scope.managed);
            if !attribute.null_if_unset {
                attribute.presence = Presence::Required;
            }
        }
        view.make_argument(&mut attribute, &inner, &mut reasons);
    }
    stated::apply(shapes, slot, &inner, scope.managed, &mut attribute);
    (attribute, inner, reasons)
}

/// A slot with its shapes, and without the writes that are really the server's.
struct View<'a, 's> {
    slot: &'s Slot,
    scope: Scope,
    is_top: bool,
    /// The field that decides: the first that users may write, or else the read's.
    field: &'s Field,
    /// That field's shape.
    shape: Rc<Shape<'a>>,
    sides: Sides<'a>,
    /// Why a field that a request lists is not the user's.
    server_owned: Option<&'static str>,
}

impl<'a, 's> View<'a, 's> {
    fn new(shapes: &Shapes<'a>, slot: &'s Slot, scope: Scope, is_top: bool) -> Option<Self> {
        let mut server_owned = None;
        let mut writable = |field: Option<&'s Field>, is_shared: bool| {
            let field = field?;
            let shape = shapes.of(field);
            let why = if shape.read_only {
                Some("it is `readOnly`")
            } else if slot.stated(shapes, Fact::Output).is_some() {
                Some("an annotation says so")
            } else if is_shared && !(scope.is_annotated && slot.create.is_some()) {
                traits::server_owned(field, &shape, is_top)
            } else {
                None
            };
            server_owned = server_owned.or(why);
            why.is_none().then_some(field)
        };
        let create = writable(slot.create.as_ref(), scope.create_is_shared);
        let update = writable(slot.update.as_ref(), scope.update_is_shared);
        let update = update.or(slot.change.as_ref());
        let written = create.or(update);
        let field = written.or(slot.read.as_ref()).or(slot.written())?;
        let mut sides = match written {
            Some(_) => Sides {
                create: create.map(|field| shapes.of(field)),
                update: update.map(|field| shapes.of(field)),
                read: slot.read.as_ref().map(|field| shapes.of(field)),
                created: None,
            },
            None => Sides::output(shapes.flat_of(field)),
        };
        let shape = Rc::clone(sides.main()?);
        // A flag called `secret` may be answered with the secret that it asked for.
        let created = slot.created.as_ref().map(|field| shapes.flat_of(field));
        sides.created = created.filter(|it| it.form == shape.form || shape.form.may_be_text());
        Some(Self {
            slot,
            scope,
            is_top,
            field,
            shape,
            sides,
            server_owned,
        })
    }

    fn is_output(&self) -> bool {
        self.sides.written().is_none()
    }

    /// Required by create, or by update inside an object that only update takes.
    fn is_required(&self, in_update_only: bool) -> bool {
        let decides = self.sides.create.is_some() || (in_update_only && self.slot.create.is_none());
        decides && self.field.required
    }

    /// The written side decides the type, unless the read is more definite.
    fn kind(&self, shapes: &Shapes<'a>) -> (Kind, Sides<'a>) {
        if let (Some(written), Some(read)) = (self.sides.written(), &self.sides.read) {
            let as_read = || kind(shapes, Sides::output(Rc::clone(read))).0;
            let is_reference_list = |it: &Field| it.field.contains("/*/");
            if self.slot.read.as_ref().is_some_and(is_reference_list) {
                return (as_read().list(), Sides::default());
            }
            let is_loose =
                written.form == Form::Any || written.variants.iter().any(|it| it.form == read.form);
            if is_loose && read.form.is_scalar() {
                return (as_read(), Sides::default());
            }
        }
        kind(shapes, self.sides.clone())
    }

    /// Says where each operation has the value, if that is not under the attribute's name.
    fn locate(&self, attribute: &mut Attribute) {
        let main = &*self.field.field;
        if main != self.slot.name {
            attribute.field = Some(main.into());
        }
        if let Some(read) = &self.slot.read
            && &*read.field != main
        {
            // The engine itself sees through a difference of case.
            let are_keys = !read.field.starts_with(['/', '.']) && !main.starts_with(['/', '.']);
            if !are_keys || fold(&snake(&read.field)) != fold(&self.field.name) {
                attribute.read_field = Some(read.field.to_string());
            }
        }
        if let Some(update) = &self.slot.update
            && self.sides.update.is_some()
            && &*update.field != main
        {
            attribute.update_field = Some(update.field.to_string());
        }
    }

    fn description(&self) -> String {
        let shape = match (self.shape.description, &self.sides.read) {
            ("", Some(read)) => read,
            _ => &self.shape,
        };
        let text = without_schema_name(shape.name, shape.description);
        abridge(&text, if self.is_output() { 200 } else { 800 })
    }

    fn make_output(&self, attribute: &mut Attribute, reasons: &mut Vec<String>) {
        attribute.presence = Presence::Computed;
        if self.scope.managed && traits::is_volatile(&self.field.name, &self.shape) {
            attribute.volatile = true;
            reasons.push("volatile: it records the latest change".into());
        }
    }

    /// `inner` are the shapes inside the attribute's collections.
    fn make_argument(&self, attribute: &mut Attribute, inner: &Sides, reasons: &mut Vec<String>) {
        attribute.deprecated = self.shape.deprecated;
        attribute.nullable = self.sides.update.as_ref().unwrap_or(&self.shape).nullable;
        constrain(attribute, &self.shape, inner);
        // Update may allow values that create does not, as a status often does.
        if self.sides.create.is_some()
            && let Some(update) = &inner.update
        {
            allow_more(attribute, update);
        }
        if self.scope.managed {
            self.manage(attribute, reasons);
        }
        if let Some(other) = &attribute.read_field {
            reasons.push(format!("read back from `{other}`"));
        }
    }

    /// How an argument behaves over a resource's life.
    fn manage(&self, attribute: &mut Attribute, reasons: &mut Vec<String>) {
        if self.slot.is_modifier {
            (attribute.modifier, attribute.write_only) = (true, attribute.sensitive);
            return;
        }
        if let Some(why) = self.why_replaced() {
            attribute.replace = true;
            reasons.push(format!("replace: {why}"));
            // A PUT would clear it, or be refused, if it were left out.
            if self.scope.is_put && self.sides.update.is_some() {
                attribute.update_field = self.slot.update.as_ref().map(|it| it.field.to_string());
            }
        }
        if self.is_top && self.sides.create.is_none() {
            attribute.update_only = true;
            reasons.push("update only: create does not take it".into());
        }
        // `writeOnly` on a reference only says that reads show it in another form.
        let is_shown = self.slot.is_reference && !attribute.sensitive;
        if !is_shown && self.is_unreturned(&attribute.kind) {
            attribute.unreturned = true;
            reasons.push("unreturned: reads do not have it".into());
        }
        if self.is_top && self.scope.uploads && self.shape.is_file() {
            attribute.file = true;
            reasons.push("file: its format is `binary`".into());
        } else if attribute.sensitive {
            attribute.write_only = true;
        } else if !is_shown && self.sides.iter().any(|shape| shape.write_only) {
            attribute.write_only = true;
            reasons.push("write-only: it is `writeOnly`".into());
        }
        attribute.ordered = matches!(attribute.kind, Kind::List(_))
            && traits::is_ordered(&self.field.name, &self.shape);
        if attribute.presence == Presence::Optional && traits::is_housekeeping(&self.shape) {
            attribute.bookkeeping = true;
            reasons.push("bookkeeping: its description says that it is the server's own".into());
        }
    }

    fn why_replaced(&self) -> Option<&'static str> {
        if !self.scope.replaces || self.sides.create.is_none() || self.slot.change.is_some() {
            None
        } else if self.sides.update.is_none() {
            Some("no update takes it")
        } else if self
            .sides
            .iter()
            .any(|it| it.stated(Fact::Immutable).is_some())
        {
            Some("an annotation says that it cannot change")
        } else {
            traits::is_immutable(&self.field.name, &self.shape, self.scope.is_borrowed)
                .then_some("its description says that it cannot change")
        }
    }

    fn is_unreturned(&self, kind: &Kind) -> bool {
        let is_absent = self.scope.read_known && self.slot.read.is_none();
        let read_form = self.sides.read.as_ref().map(|it| it.form);
        // A map that is read back as a list has lost its keys.
        let is_reshaped = matches!(kind, Kind::Map(_)) && read_form == Some(Form::Array);
        is_absent || is_reshaped || traits::is_unreturned(&self.shape)
    }
}

/// Whether a request's and an answer's fields were taken for one schema's, as the `former` attributes
/// tell. Writing a schema out twice, or only once, changes no request.
pub fn was_shared(
    shapes: &Shapes,
    [written, read]: [&[Field]; 2],
    former: &[Attribute],
    is_top: bool,
) -> Option<bool> {
    let is_servers = |it: &&Field| {
        let shape = shapes.of(it);
        !shape.read_only && traits::server_owned(it, &shape, is_top).is_some()
    };
    let was_output = |field: &Field| {
        let mut all = former.iter();
        let found = all.find(|it| *it.field.as_ref().unwrap_or(&it.name) == *field.field)?;
        Some(found.presence == Presence::Computed)
    };
    let owned = written
        .iter()
        .filter(|_| !former.is_empty())
        .filter(is_servers);
    let verdicts = Option::<Vec<_>>::from_iter(owned.map(was_output))?;
    let is_copy = read
        .iter()
        .all(|it| written.iter().any(|own| own.field == it.field));
    verdicts
        .first()
        .copied()
        .filter(|first| is_copy && verdicts.iter().all(|it| it == first))
}
