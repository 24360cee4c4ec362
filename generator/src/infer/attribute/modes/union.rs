//! Modes from a union's variants.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexSet;
use tfgen_runtime::rest::model::Presence;

use crate::infer::attribute::Node;
use crate::infer::attribute::kind::Sides;
use crate::infer::shape::{Alternative, Alternatives, Field, Shape, Shapes};

pub(super) fn assign<'a>(shapes: &Shapes<'a>, sides: &Sides<'a>, siblings: &mut [&mut Node<'a>]) {
    // Variants that are attributes of their own need no modes.
    if sides.written().is_none_or(|it| !it.variants.is_empty()) {
        return;
    }
    let of = |side: &Option<Rc<Shape<'a>>>, is_create| {
        Union::new(
            shapes,
            side.as_ref()?.alternatives.as_ref()?,
            is_create,
            siblings,
        )
    };
    let mut unions = [of(&sides.create, true), of(&sides.update, false)]
        .into_iter()
        .flatten();
    let Some(main) = unions.next() else { return };
    // Only a tag says which of update's variants is which of create's.
    let other = unions.find(|it| it.selector.is_some() && it.selector == main.selector);
    let decides = main.is_create || sides.create.is_none();
    for (at, node) in siblings.iter_mut().enumerate() {
        if Some(at) == main.selector || node.attribute.presence == Presence::Required {
            continue;
        }
        let modes = main
            .modes_of(node)
            .or_else(|| other.as_ref()?.modes_of(node));
        node.attribute.modes = modes.unwrap_or_default();
        if decides && node.attribute.default.is_none() && !node.attribute.nullable {
            node.attribute.required_in = main.requiring(shapes, node);
        }
    }
    match main.selector {
        Some(at) => siblings[at].attribute.selects_mode = siblings.iter().any(|it| it.has_modes()),
        None => require_nothing_if_any_is_unnamed(&main, siblings),
    }
    for node in siblings.iter_mut().filter(|it| it.has_modes()) {
        let reason = "modes: the variants of its object differ over it";
        node.reasons.push(reason.into());
    }
}

/// The engine knows only the modes that attributes name, and would refuse what fits another.
fn require_nothing_if_any_is_unnamed(union: &Union, siblings: &mut [&mut Node]) {
    let is_named = |mode: &String| {
        let mut all = siblings.iter().map(|it| &it.attribute);
        all.any(|it| it.modes.contains(mode) || it.required_in.contains(mode))
    };
    if !union.modes().iter().all(is_named) {
        for node in siblings {
            node.attribute.required_in.clear();
        }
    }
}

/// One request's variants.
struct Union<'a> {
    variants: Vec<Variant<'a>>,
    /// The tag's place among the siblings.
    selector: Option<usize>,
    is_create: bool,
}

struct Variant<'a> {
    shape: Rc<Shape<'a>>,
    /// The modes that it stands for.
    modes: Vec<String>,
    /// The names of the fields that it has, and of those that it requires.
    has: BTreeSet<String>,
    requires: IndexSet<String>,
}

impl<'a> Variant<'a> {
    fn new(shapes: &Shapes<'a>, listed: &Alternative<'a>, common: &[Rc<str>]) -> Self {
        let flat = Alternative {
            shape: shapes.flatten(&listed.shape),
            tags: Vec::new(),
        };
        let requires = IndexSet::from_iter(flat.required());
        let declared = flat.shape.fields.iter().map(|it| &it.name).chain(common);
        let has = declared.map(|it| it.to_string()).chain(requires.clone());
        Self {
            has: has.collect(),
            requires,
            modes: Vec::new(),
            shape: flat.shape,
        }
    }
}

impl<'a> Union<'a> {
    fn new(
        shapes: &Shapes<'a>,
        listed: &Alternatives<'a>,
        is_create: bool,
        siblings: &[&mut Node],
    ) -> Option<Self> {
        let variant = |it| Variant::new(shapes, it, &listed.common);
        let mut union = Self {
            variants: listed.all.iter().map(variant).collect(),
            selector: None,
            is_create,
        };
        if let Some((selector, tags)) = union.tag(shapes, listed, siblings) {
            union.selector = Some(selector);
            for (variant, tags) in union.variants.iter_mut().zip(tags) {
                variant.modes = tags;
            }
        } else if listed.are_exclusive {
            union.tell_apart_by_fields();
        } else {
            return None;
        }
        Some(union)
    }

    fn field<'n>(&self, node: &'n Node) -> Option<&'n Field> {
        match self.is_create {
            true => node.slot.create.as_ref(),
            false => node.slot.update.as_ref(),
        }
    }

    /// The sibling whose values part the variants best, and each variant's values for it.
    fn tag(
        &self,
        shapes: &Shapes<'a>,
        listed: &Alternatives,
        siblings: &[&mut Node],
    ) -> Option<(usize, Vec<Vec<String>>)> {
        let candidate = |(at, node): (usize, &&mut Node)| {
            let field = self
                .field(node)
                .filter(|_| node.attribute.kind.is_scalar())?;
            let is_stated = listed.discriminator.as_deref() == Some(&field.name);
            let values = |(variant, listed): (&Variant, &Alternative)| {
                if is_stated && !listed.tags.is_empty() {
                    return Some(listed.tags.clone());
                }
                let own = shapes.of(variant.shape.field(&field.name)?);
                Some(Vec::from_iter(own.choices())).filter(|it| !it.is_empty())
            };
            let all = self.variants.iter().zip(&listed.all);
            let tags: Vec<_> = all.map(values).collect::<Option<_>>()?;
            Some(((is_stated, parts(&tags)?, field.required), (at, tags)))
        };
        let candidates = siblings.iter().enumerate().filter_map(candidate);
        Some(candidates.rev().max_by_key(|it| it.0)?.1)
    }

    /// Names each variant after a field of its own, and takes from it those that would make a value
    /// fit another variant too.
    fn tell_apart_by_fields(&mut self) {
        let count = self.variants.len();
        let mut names = Vec::new();
        let mut exclusive = BTreeSet::new();
        for variant in &self.variants {
            let requiring = |name: &str| {
                let all = self.variants.iter();
                all.filter(|it| it.requires.contains(name)).count()
            };
            let having = |name: &str| {
                self.variants
                    .iter()
                    .filter(|it| it.has.contains(name))
                    .count()
            };
            let own = Vec::from_iter(variant.requires.iter().filter(|it| requiring(it) < count));
            if own.len() == 1 || variant.shape.fields.is_empty() {
                exclusive.extend(own.iter().copied().cloned());
            }
            let required = own.into_iter().min_by_key(|it| requiring(it));
            let name = required.or_else(|| variant.has.iter().find(|it| having(it) == 1));
            // Variants that nothing tells apart share a mode.
            names.push(name.map_or("other", String::as_str).to_owned());
        }
        for (variant, name) in self.variants.iter_mut().zip(names) {
            variant.modes = vec![name];
            let requires = &variant.requires;
            variant
                .has
                .retain(|it| requires.contains(it) || !exclusive.contains(it));
        }
    }

    fn modes(&self) -> IndexSet<String> {
        self.modes_where(|_| true)
    }

    /// The modes of which some variant passes the test.
    fn modes_where(&self, test: impl Fn(&Variant<'a>) -> bool) -> IndexSet<String> {
        let passing = self.variants.iter().filter(|it| test(it));
        passing.flat_map(|it| it.modes.clone()).collect()
    }

    /// The modes that have an attribute, or none if all do. Nothing if this request lacks it.
    fn modes_of(&self, node: &Node) -> Option<Vec<String>> {
        let name = &*self.field(node)?.name;
        let modes = self.modes_where(|it| it.has.contains(name));
        Some(match modes.len() < self.modes().len() {
            true => modes.into_iter().collect(),
            false => Vec::new(),
        })
    }

    /// The modes in which every variant needs a value for it from the user.
    fn requiring(&self, shapes: &Shapes<'a>, node: &Node) -> Vec<String> {
        let Some(field) = self.field(node).filter(|it| !shapes.of(it).nullable) else {
            return Vec::new();
        };
        let is_excused = |field: &Field| {
            let shape = shapes.of(field);
            shape.nullable || shape.read_only || shape.default.is_some()
        };
        let lenient = self.modes_where(|it| {
            !it.requires.contains(&*field.name)
                || it.shape.field(&field.name).is_some_and(is_excused)
        });
        self.modes().difference(&lenient).cloned().collect()
    }
}

/// Into how many groups these sets of values part the variants. Sets that overlap part nothing.
fn parts(tags: &[Vec<String>]) -> Option<usize> {
    let groups = BTreeSet::from_iter(tags.iter().map(BTreeSet::from_iter));
    let distinct = BTreeSet::from_iter(tags.iter().flatten()).len();
    let are_disjoint = groups.iter().map(BTreeSet::len).sum::<usize>() == distinct;
    (groups.len() > 1 && are_disjoint).then_some(groups.len())
}
