//! A call, with its templates and fields parsed.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::Value as Json;

use super::field::Field;
use super::status::Status;
use super::template::{Placeholder, Template};
use crate::rest::model::{self, Style};

/// A [`model::Call`], which says what each key means.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the model documents each key")]
pub struct Call {
    pub model: model::Call,
    /// Without the fragment, which only tells operations apart.
    pub path: Template,
    pub server: Option<Template>,
    pub query: Vec<(String, Template)>,
    pub headers: Vec<(String, Template)>,
    pub cookies: Vec<(String, Template)>,
    pub wrap: Field,
    pub constants: Vec<(Field, Json)>,
    pub always: Vec<Always>,
    pub fields: Vec<(String, Field)>,
    pub former_fields: Vec<(String, Field)>,
    pub mask: Option<Parameter>,
    pub unwrap: Field,
    pub items: Option<Field>,
    pub paging: Option<Paging>,
    pub total: Option<Field>,
    pub failed_when: Vec<(Field, Json)>,
    pub gone_when: Vec<(Field, Json)>,
    pub poll: Option<Box<Poll>>,
}

impl Call {
    /// Parses `model`. Whether its names lead anywhere is the generator's to check.
    pub fn new(model: &model::Call) -> Self {
        let template = |text: &str| Template::bound(text, &model.params);
        let templates = |texts: &BTreeMap<String, String>| {
            Vec::from_iter(texts.iter().map(|(key, it)| (key.clone(), template(it))))
        };
        let fields = |fields: &BTreeMap<String, String>| {
            Vec::from_iter(
                fields
                    .iter()
                    .map(|(name, it)| (name.clone(), Field::parse(it))),
            )
        };
        Self {
            fields: fields(&model.fields),
            former_fields: fields(&model.former_fields),
            path: template(model.path.split('#').next().unwrap_or_default()),
            server: model.server.as_deref().map(template),
            query: templates(&model.query),
            headers: templates(&model.headers),
            cookies: templates(&model.cookies),
            wrap: Field::parse(&model.wrap),
            constants: Field::parse_keys(&model.constants),
            always: model.always.iter().map(|it| Always::parse(it)).collect(),
            mask: model.mask.as_deref().map(Parameter::parse),
            unwrap: Field::parse(&model.unwrap),
            items: model.items.as_deref().map(Field::parse),
            paging: model.paging.as_ref().map(Paging::new),
            total: model.total.as_deref().map(Field::parse),
            failed_when: Field::parse_keys(&model.failed_when),
            gone_when: Field::parse_keys(&model.gone_when),
            poll: model.poll.as_deref().map(|poll| Box::new(Poll::new(poll))),
            model: model.clone(),
        }
    }

    /// Parses a further call of the resource that has this `read`. As far as their paths agree, a
    /// placeholder that it does not bind means what it does there.
    pub fn beside(model: &model::Call, read: &model::Call) -> Self {
        let mut model = model.clone();
        let segments = model.path.split('/').zip(read.path.split('/'));
        let common = Vec::from_iter(segments.take_while(|(own, its)| own.starts_with(its)));
        let common = Template::bound(
            &String::from_iter(common.iter().map(|it| it.1)),
            &read.params,
        );
        for it in common.placeholders().filter(|it| it.name != it.source) {
            (model.params.entry(it.name.clone())).or_insert_with(|| it.source.clone());
        }
        Self::new(&model)
    }

    /// Where it is said to take an argument.
    pub fn field_of(&self, name: &str) -> Option<&Field> {
        let found = self.fields.iter().find(|(own, _)| own == name);
        found.map(|(_, field)| field)
    }

    /// A GET of each of [`model::Call::ancestors`].
    pub fn ancestors(&self) -> impl Iterator<Item = Self> {
        self.model.ancestors.iter().map(|path| {
            let own = self.model.clone();
            let call = model::Call {
                server: own.server,
                overlap: own.overlap,
                params: own.params,
                query: own.query,
                headers: own.headers,
                cookies: own.cookies,
                styles: own.styles,
                accept: own.accept.map(|it| or_json(&it)),
                credentials: own.credentials,
                scopes: own.scopes,
                ..model::Call::get(path)
            };
            Self::new(&call)
        })
    }

    /// The templates of its query, headers and cookies, each with its name.
    pub fn parameters(&self) -> impl Iterator<Item = &(String, Template)> {
        self.query.iter().chain(&self.headers).chain(&self.cookies)
    }

    /// How the value at `place`, such as `query`, that has this name is said to be written.
    pub fn style(&self, place: &str, name: &str) -> Option<Style> {
        self.model.styles.get(&format!("{place}.{name}")).copied()
    }

    /// The value of each source in a URL's path, if that ends as its own does.
    pub fn match_path(&self, path: &str) -> Option<BTreeMap<String, String>> {
        let mut found = self.path.match_path(path)?;
        for it in self.path.placeholders() {
            let mark = match self.style("path", &it.name) {
                Some(Style::Label | Style::LabelExploded) => ".".to_owned(),
                Some(Style::Matrix | Style::MatrixExploded) => format!(";{}=", it.name),
                _ => continue,
            };
            let value = found.get_mut(&it.source)?;
            *value = value.strip_prefix(&mark)?.to_owned();
        }
        Some(found)
    }

    /// The placeholders of its path, parameters and server.
    pub fn placeholders(&self) -> impl Iterator<Item = &Placeholder> {
        let others = self.parameters().map(|(_, it)| it);
        let templates = [&self.path].into_iter().chain(others).chain(&self.server);
        templates.flat_map(Template::placeholders)
    }

    /// Whether its URL or headers use this attribute or setting.
    pub fn uses(&self, name: &str) -> bool {
        self.placeholders().any(|it| it.source == name)
    }

    /// Whether they do, or its body always holds it.
    pub fn sends(&self, name: &str) -> bool {
        self.uses(name) || self.always.iter().any(|it| it.source == name)
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.model.fmt(f)
    }
}

/// A call's `Accept`, for another address, which may have only plain JSON.
pub(crate) fn or_json(accept: &str) -> String {
    match accept.contains("application/json") {
        true => accept.to_owned(),
        false => format!("{accept}, application/json;q=0.9"),
    }
}

/// An entry of [`model::Call::always`].
#[derive(Clone, Debug, PartialEq)]
pub struct Always {
    /// The attribute, or else the setting, whose value is sent.
    pub source: String,
    /// Where it goes, if not to its own field.
    pub field: Option<Field>,
    /// It goes as text, whatever its type.
    pub is_text: bool,
}

impl Always {
    /// Parses `source`, `field=source` or `field={source}`. Only the field can hold a `=`.
    pub fn parse(entry: &str) -> Self {
        let split = entry.rsplit_once('=');
        let source = split.map_or(entry, |(_, source)| source);
        let in_braces = source.strip_prefix('{').and_then(|it| it.strip_suffix('}'));
        Self {
            source: in_braces.unwrap_or(source).to_owned(),
            is_text: in_braces.is_some(),
            field: split.map(|(field, _)| Field::parse(field)),
        }
    }
}

/// Where a request takes an update mask, or picks a page.
#[derive(Clone, Debug, PartialEq)]
pub enum Parameter {
    /// A query parameter.
    Query(String),
    /// A field of the body.
    Body(Field),
}

impl Parameter {
    fn parse(text: &str) -> Self {
        if text.starts_with('/') || text.starts_with("../") {
            Self::Body(Field::parse(text))
        } else {
            Self::Query(text.to_owned())
        }
    }
}

/// A [`model::Paging`].
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the model documents each style")]
pub enum Paging {
    Page { parameter: Parameter, first: u32 },
    Offset { parameter: Parameter },
    Cursor { parameter: Parameter, next: Field },
    After { parameter: Parameter, key: Field },
    Link { next: Field },
}

impl Paging {
    fn new(model: &model::Paging) -> Self {
        match model {
            model::Paging::Page { parameter, first } => Self::Page {
                parameter: Parameter::parse(parameter),
                first: *first,
            },
            model::Paging::Offset { parameter } => Self::Offset {
                parameter: Parameter::parse(parameter),
            },
            model::Paging::Cursor { parameter, next } => Self::Cursor {
                parameter: Parameter::parse(parameter),
                next: Field::parse(next),
            },
            model::Paging::After { parameter, key } => Self::After {
                parameter: Parameter::parse(parameter),
                key: Field::parse(key),
            },
            model::Paging::Link { next } => Self::Link {
                next: Field::parse(next),
            },
        }
    }
}

/// A [`model::Poll`]. Its fields start at the top of an answer, and not at the payload.
#[derive(Clone, Debug)]
pub struct Poll {
    /// Reads the operation.
    pub call: Call,
    /// The sources of `call` that the answer which started the operation supplies, and from where.
    pub from: Vec<(String, Field)>,
    /// The operation's status.
    pub status: Status,
    /// The new object's id.
    pub id: Option<Field>,
}

impl Poll {
    fn new(model: &model::Poll) -> Self {
        let call = Call::new(&model.call);
        let source = |name| model.call.params.get(name).unwrap_or(name).clone();
        let from = model.from.iter();
        let mut status = Status::new(&model.status);
        status.field = status.field.under(&call.unwrap);
        Self {
            from: Vec::from_iter(from.map(|(name, at)| (source(name), Field::parse(at)))),
            id: (model.id.as_deref()).map(|id| Field::parse(id).under(&call.unwrap)),
            status,
            call,
        }
    }
}
