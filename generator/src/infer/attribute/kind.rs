//! An attribute's type, from its shapes.

use std::rc::Rc;

use tfgen_runtime::rest::model::Kind;

use crate::infer::shape::{Form, Shape, Shapes};

/// How deep lists and maps may nest before the whole is taken as any value.
const MAX_COLLECTIONS: usize = 4;

/// A value's shape in each operation that has it.
#[derive(Clone, Default)]
pub(super) struct Sides<'a> {
    pub create: Option<Rc<Shape<'a>>>,
    pub update: Option<Rc<Shape<'a>>>,
    pub read: Option<Rc<Shape<'a>>>,
    /// In create's answer. It only tells of secrets, and is not among [`Self::iter`].
    pub created: Option<Rc<Shape<'a>>>,
}

impl<'a> Sides<'a> {
    pub fn output(shape: Rc<Shape<'a>>) -> Self {
        Self {
            read: Some(shape),
            ..Self::default()
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rc<Shape<'a>>> {
        [&self.create, &self.update, &self.read]
            .into_iter()
            .flatten()
    }

    pub fn written(&self) -> Option<&Rc<Shape<'a>>> {
        self.create.as_ref().or(self.update.as_ref())
    }

    /// The side that decides: the first that there is.
    pub fn main(&self) -> Option<&Rc<Shape<'a>>> {
        self.iter().next()
    }

    pub fn main_mut(&mut self) -> Option<&mut Rc<Shape<'a>>> {
        self.create
            .as_mut()
            .or(self.update.as_mut())
            .or(self.read.as_mut())
    }

    pub fn map(&self, change: impl Fn(&Rc<Shape<'a>>) -> Option<Rc<Shape<'a>>>) -> Self {
        Self {
            create: self.create.as_ref().and_then(&change),
            update: self.update.as_ref().and_then(&change),
            read: self.read.as_ref().and_then(&change),
            created: self.created.as_ref().and_then(&change),
        }
    }
}

/// The type, and the shapes that lie inside its collections.
pub(super) fn kind<'a>(shapes: &Shapes<'a>, whole: Sides<'a>) -> (Kind, Sides<'a>) {
    let is_output = whole.written().is_none();
    // Only an argument keeps its variants apart.
    let element = |shape: &Shape| {
        let element = shape.element.as_ref()?;
        Some(if is_output {
            shapes.flat(element)
        } else {
            shapes.get(element)
        })
    };
    let mut collections: Vec<fn(Kind) -> Kind> = Vec::new();
    let mut sides = whole.clone();
    while let Some(shape) = sides.main()
        && is_collection(shape)
        && collections.len() < MAX_COLLECTIONS
    {
        let has_scalars = || element(shape).is_some_and(|it| it.form.is_scalar());
        // A set would lose the order in which an argument was written.
        let is_set = shape.is_set || (is_output && shape.limits.unique_items);
        collections.push(match shape.form {
            Form::Object => Kind::map,
            _ if is_set && has_scalars() => Kind::set,
            _ => Kind::list,
        });
        sides = sides.map(|side| {
            if side.form == shape.form {
                element(side)
            } else {
                None
            }
        });
    }
    let inner = match sides.main() {
        Some(shape) if is_output && shape.form == Form::Mixed && shape.variants.is_empty() => {
            Kind::String
        }
        Some(shape) => plain_kind(shape),
        None => Kind::Any,
    };
    if inner == Kind::Any || (inner == Kind::Object && collections.len() > 1) {
        return (Kind::Any, whole);
    }
    let kind = collections.iter().rfold(inner, |kind, wrap| wrap(kind));
    (kind, sides)
}

/// For a union of scalars, or collections of one: those collections around `any`, and its forms.
pub(super) fn kind_of_mixed<'a>(
    shapes: &Shapes<'a>,
    whole: &Rc<Shape<'a>>,
) -> Option<(Kind, Vec<Form>)> {
    let (mut shape, mut collections) = (Rc::clone(whole), Vec::new());
    while is_collection(&shape) && collections.len() < MAX_COLLECTIONS {
        collections.push(if shape.form == Form::Object {
            Kind::map
        } else {
            Kind::list
        });
        shape = shapes.get(shape.element.as_ref()?);
    }
    let kind = collections.iter().rfold(Kind::Any, |kind, wrap| wrap(kind));
    (!shape.is_loose && !shape.scalars.is_empty()).then(|| (kind, shape.scalars.clone()))
}

fn is_collection(shape: &Shape) -> bool {
    matches!(shape.form, Form::Array | Form::Object)
        && shape.element.is_some()
        && plain_kind(shape) == Kind::Any
}

/// The type of anything but a collection.
fn plain_kind(shape: &Shape) -> Kind {
    match shape.form {
        Form::String => Kind::String,
        Form::Integer => Kind::Integer,
        Form::Number => Kind::Number,
        Form::Bool => Kind::Bool,
        _ if shape.is_record() || !shape.variants.is_empty() => Kind::Object,
        _ => Kind::Any,
    }
}
