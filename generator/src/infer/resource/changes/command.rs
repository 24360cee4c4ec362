//! The things that can be asked of an object: each write at or under its path, and each variant of
//! a body that names what to do.

use std::collections::BTreeMap;
use std::ptr;

use tfgen_runtime::rest::model::{Encoding, Json};

use super::verb::{Kind, Verb};
use crate::infer::attribute::constant;
use crate::infer::call::user_parameters;
use crate::infer::context::Context;
use crate::infer::operation::{is_query, parameter_name, path_parameters, purpose};
use crate::infer::payload::{self, Payload, Request};
use crate::infer::resource::facts::Facts;
use crate::infer::route::{Route, Segment, below};
use crate::infer::shape::{Alternative, Alternatives, Field, Form, Shapes, Source};
use crate::infer::vocabulary::{COMMAND_FIELDS, COMMAND_PATHS};
use crate::spec::{Location, Method, Operation, Parameter};
use crate::words::{among, snake};

/// The most words that a command's path adds to the item's.
const MAX_WORDS: usize = 3;

#[derive(Clone)]
pub struct Command<'a> {
    pub operation: &'a Operation,
    pub request: Request<'a>,
    pub verb: Verb,
    /// What it takes. A query parameter's field starts with `?`, and a whole body's is empty.
    pub fields: Vec<Field>,
    pub constants: BTreeMap<String, Json>,
    /// The parameter that ends its path, below the item.
    pub key: Option<&'a Parameter>,
    /// It shares its fields with other commands, so only their names say which are its own.
    pub has_others_fields: bool,
    /// It is a further update on the item's own path.
    pub is_on_item: bool,
}

/// Those of the resource's own item, the current ones first.
pub fn of_item<'a>(facts: &Facts<'a, '_>) -> Vec<Command<'a>> {
    let Facts {
        context,
        life,
        bodies,
        ..
    } = facts;
    let is_taken = |it: &Operation| {
        let mut own = [life.create, bodies.update_operation(), life.delete].into_iter();
        own.any(|own| own.is_some_and(|own| ptr::eq(own, it)))
    };
    let others = life
        .updates
        .iter()
        .filter(|it| context.routes.of(it).is_item());
    let mut all = under(context, life.item, &bodies.read);
    all.extend(others.flat_map(|it| of_operation(context, life.item, it, &bodies.read)));
    all.retain(|it| !is_taken(it.operation));
    all.sort_by_key(|it| it.operation.deprecated);
    all
}

/// The resource's own update, unless its path does not say which object it changes.
pub fn of_update<'a>(facts: &Facts<'a, '_>) -> Option<Command<'a>> {
    let (item, bodies) = (facts.life.item, &facts.bodies);
    let update = bodies.update.as_ref().filter(|it| !it.is_on_collection)?;
    of_operation(facts.context, item, update.operation, &bodies.read).pop()
}

/// Those below any item. `object` is what a read of that returns.
pub fn under<'a>(
    context: &Context<'a>,
    item: &Route<'a>,
    object: &Payload<'a>,
) -> Vec<Command<'a>> {
    let is_near = |route: &&Route| {
        let added = &route.segments[item.segments.len()..];
        let words = added.iter().take_while(|it| it.is_word()).count();
        // Two items may differ in nothing but the names of their parameters.
        let owner = context.routes.at(&route.segments[..item.segments.len()]);
        let is_anothers = owner
            .is_some_and(|it| !ptr::eq(it, item) && it.has(Method::Get) && item.has(Method::Get));
        (1..=MAX_WORDS).contains(&words) && added.len() <= words + 1 && !is_anothers
    };
    let routes = context.routes.under(&item.segments).filter(is_near);
    let writes = routes.flat_map(|route| {
        let methods = [Method::Put, Method::Patch, Method::Post, Method::Delete];
        let writes = methods.into_iter().filter_map(|it| route.get(it));
        writes.filter(move |it| !is_query(route, it))
    });
    writes
        .flat_map(|it| of_operation(context, item, it, object))
        .collect()
}

pub fn of_operation<'a>(
    context: &Context<'a>,
    item: &Route<'a>,
    operation: &'a Operation,
    object: &Payload<'a>,
) -> Vec<Command<'a>> {
    let (shapes, route) = (&context.shapes, context.routes.of(operation));
    let Some(request) = request_of(shapes, operation, &item.noun, object) else {
        return Vec::new();
    };
    let added = route
        .segments
        .get(item.segments.len()..)
        .unwrap_or_default();
    let words = added.iter().filter_map(Segment::word);
    let words = Vec::from_iter(words.filter(|it| !among(it, COMMAND_PATHS))).join("_");
    let has_key = added.last().is_some_and(Segment::is_parameter);
    let whole = Command {
        operation,
        verb: paired_verb(context, item, &words)
            .unwrap_or_else(|| Verb::of(operation, &words, &item.noun, has_key)),
        fields: inputs(context, operation, &request),
        constants: BTreeMap::new(),
        key: path_parameters(operation).pop().filter(|_| has_key),
        has_others_fields: false,
        is_on_item: added.is_empty(),
        request,
    };
    let is_endpoint = words.is_empty() && !added.is_empty();
    let mut all = match &whole.request.payload.shape.alternatives {
        _ if !is_endpoint => vec![whole],
        Some(union) => Vec::from_iter(
            (union.all.iter()).flat_map(|it| whole.variants(shapes, union, it, &item.noun)),
        ),
        None => whole.by_choice(shapes, &item.noun),
    };
    for command in &mut all {
        let constants = &mut command.constants;
        command.fields.retain(|field| {
            let value = constant(shapes, field).filter(|_| !field.field.starts_with('?'));
            constants.extend(value.clone().map(|it| (field.field.to_string(), it)));
            value.is_none() && !shapes.of(field).read_only
        });
    }
    all
}

/// A word that is no known verb adds, if the same with `un` lies beside it: `tag` and `untag`.
fn paired_verb<'a>(context: &Context<'a>, item: &Route<'a>, word: &str) -> Option<Verb> {
    let (kind, other) = match word.strip_prefix("un") {
        Some(other) => (Kind::Remove, other.to_owned()),
        None => (Kind::Add, format!("un{word}")),
    };
    context.routes.at(&below(&item.segments, &other))?;
    let is_known = Verb::of_words(word, &item.noun).is_said;
    (!is_known).then(|| Verb {
        kind,
        word: word.to_owned(),
        is_said: true,
        subject: String::new(),
    })
}

fn request_of<'a>(
    shapes: &Shapes<'a>,
    operation: &Operation,
    noun: &str,
    object: &Payload<'a>,
) -> Option<Request<'a>> {
    let request = payload::request(shapes, operation).ok()?;
    match request.payload.shape.form {
        _ if request.encoding == Encoding::JsonPatch => None,
        Form::Object => Some(payload::unwrapped(shapes, request, noun, object)),
        _ => Some(request),
    }
}

/// The body's fields, or else all of it; and the query's, where those are needed or all there is.
fn inputs(context: &Context, operation: &Operation, request: &Request) -> Vec<Field> {
    let mut fields = request.fields();
    if request.is_opaque() && !request.payload.shape.is_vague() {
        fields.extend(request.whole.iter().map(|it| Field {
            field: "".into(),
            ..it.clone()
        }));
    }
    let is_bodiless = fields.is_empty();
    let parameters = user_parameters(context, operation);
    for it in parameters.filter(|it| it.location == Location::Query && (it.required || is_bodiless))
    {
        fields.push(Field {
            field: format!("?{}", it.name).into(),
            ..Field::named(&parameter_name(it), Source::Schema(it.schema), it.required)
        });
    }
    fields
}

impl<'a> Command<'a> {
    /// One for each word that selects this variant. With none, its only field may be the word.
    fn variants(
        &self,
        shapes: &Shapes<'a>,
        union: &Alternatives<'a>,
        variant: &Alternative<'a>,
        noun: &str,
    ) -> Vec<Self> {
        let is_everywhere = |it: &Field| {
            union
                .all
                .iter()
                .all(|of| of.shape.field(&it.name).is_some())
        };
        let is_tag = |it: &&Field| match &union.discriminator {
            Some(name) => *it.name == **name,
            None => is_everywhere(it) && !shapes.of(it).values.is_empty(),
        };
        let beside = self
            .fields
            .iter()
            .filter(|it| union.common.contains(&it.name));
        let beside = beside.filter(|it| variant.shape.field(&it.name).is_none());
        let own = Vec::from_iter(variant.shape.fields.iter().chain(beside).cloned());
        let Some(tag) = own.iter().find(is_tag) else {
            return match &own[..] {
                [only] if shapes.flat_of(only).is_record() => {
                    vec![self.narrowed(&only.name, noun, shapes.all_inside(only))]
                }
                _ => Vec::new(),
            };
        };
        let words = match &variant.tags[..] {
            [] => shapes.of(tag).choices().collect(),
            tags => tags.to_vec(),
        };
        // What every variant may have says where the object is, and is not what this one changes.
        let is_its = |it: &&Field| it.name != tag.name && (it.required || !is_everywhere(it));
        let fields = Vec::from_iter(own.iter().filter(is_its).cloned());
        words
            .iter()
            .map(|it| self.tagged(tag, it, noun, fields.clone()))
            .collect()
    }

    /// The same for a plain object, one of whose fields lists the commands.
    fn by_choice(&self, shapes: &Shapes<'a>, noun: &str) -> Vec<Self> {
        let is_tag =
            |it: &&Field| among(&it.name, COMMAND_FIELDS) && !shapes.of(it).values.is_empty();
        let Some(tag) = self.fields.iter().find(is_tag) else {
            return Vec::new();
        };
        let others = Vec::from_iter(self.fields.iter().filter(|it| it.name != tag.name).cloned());
        let command = |word: String| Self {
            has_others_fields: true,
            ..self.tagged(tag, &word, noun, others.clone())
        };
        shapes.of(tag).choices().map(command).collect()
    }

    fn tagged(&self, tag: &Field, word: &str, noun: &str, fields: Vec<Field>) -> Self {
        Self {
            constants: [(tag.field.to_string(), word.into())].into(),
            ..self.narrowed(&snake(word), noun, fields)
        }
    }

    /// The operation's prose is about all of its commands, so it says nothing of this one.
    fn narrowed(&self, words: &str, noun: &str, fields: Vec<Field>) -> Self {
        Self {
            verb: Verb::of_words(words, noun),
            fields,
            ..self.clone()
        }
    }

    /// Whether it makes an object of its own, which the matching removal would destroy.
    pub fn makes_child(&self) -> bool {
        self.operation.method == Method::Post
            && self.verb.word.is_empty()
            && purpose(self.operation).has("create creates new")
    }

    /// The one field that it takes, or else the one that it requires.
    pub fn only_field(&self) -> Option<&Field> {
        let required = Vec::from_iter(self.fields.iter().filter(|it| it.required));
        match (&self.fields[..], &required[..]) {
            _ if self.has_others_fields => None,
            ([only], _) => Some(only),
            (_, [only]) => Some(only),
            _ => None,
        }
    }
}
