//! Which field a path parameter stands for. Most often the two have different names.

use std::rc::Rc;

use super::attribute::Slot;
use super::operation::{parameter_name, stated_name};
use super::route::Route;
use super::shape::{Field, Form, Shape, Shapes, Source};
use super::vocabulary::{
    ID_PROSE, IDS, NAME_ENDINGS, NAME_PROSE, NAMES, NUMBERS_OF_OBJECTS, SAYS_NAME_OR_ID,
};
use crate::spec::Parameter;
use crate::words::{Prose, among, fold, last_word, snake};

pub fn is_id(name: &str) -> bool {
    among(last_word(name), IDS)
}

/// The slot that a parameter stands for.
#[derive(Clone, Copy)]
pub struct Match {
    pub slot: usize,
    pub why: &'static str,
}

fn because(why: &'static str, slot: Option<usize>) -> Option<Match> {
    Some(Match { slot: slot?, why })
}

/// The search of an object's slots for one parameter.
pub struct Search<'a, 's> {
    shapes: &'s Shapes<'a>,
    slots: &'s [Slot],
    parameter: &'s Parameter,
    /// The parameter's name and shape.
    name: String,
    shape: Rc<Shape<'a>>,
    /// The last word of the object's noun.
    noun: &'s str,
    /// An optional id that only create takes is another object's, and is passed over.
    skips_references: bool,
}

impl<'a, 's> Search<'a, 's> {
    pub fn new(
        shapes: &'s Shapes<'a>,
        slots: &'s [Slot],
        parameter: &'s Parameter,
        noun: &'s str,
    ) -> Self {
        Self {
            shapes,
            slots,
            parameter,
            name: parameter_name(parameter),
            shape: shapes.flat(&Source::Schema(parameter.schema)),
            noun: last_word(noun),
            skips_references: false,
        }
    }

    /// The best match by any rule, for a parameter that is known to be the object's own.
    pub fn best(mut self) -> Option<Match> {
        self.skips_references = self
            .slots
            .iter()
            .any(|it| it.name == "id" && it.read.is_some());
        let prose = Prose::new(match self.parameter.description.as_str() {
            "" => self.shape.description,
            own => own,
        });
        let stated = stated_name(self.parameter).and_then(|it| self.named(&it));
        because("an annotation says so", stated)
            .or_else(|| self.by_preferred_id(&prose))
            .or_else(|| self.by_name())
            .or_else(|| self.by_meaning(&prose))
    }

    /// A match by name alone: the parameter's, its ending, or that with the noun in front.
    pub fn by_name(&self) -> Option<Match> {
        let same = match self.named(&self.name) {
            None if self.name == "username" => self.named("login"),
            same => same,
        };
        if same.is_some() {
            return because("the parameter has its name", same);
        }
        let endings = endings(&self.name);
        let ending = endings.iter().find_map(|ending| self.named(ending));
        if ending.is_some() {
            return because("the parameter's name ends in its name", ending);
        }
        let prefixed = endings.iter().find_map(|ending| {
            self.named(&format!("{}_{ending}", self.noun))
                .or_else(|| self.named(&format!("{ending}_name")))
        });
        because(
            "its name is the parameter's, with the object's noun",
            prefixed,
        )
    }

    /// Where `id` wins even over a field of the parameter's own name.
    fn by_preferred_id(&self, prose: &Prose) -> Option<Match> {
        let mut reads = self.slots.iter().filter_map(|slot| slot.read.as_ref());
        let why = if is_id(&self.name) && reads.any(|it| it.field.starts_with("/attributes/")) {
            "JSON:API addresses objects by `id`"
        } else if prose.says(SAYS_NAME_OR_ID) {
            "the parameter takes a name or an id, and the id does not change"
        } else {
            return None;
        };
        because(why, self.named("id"))
    }

    /// The object's number, id or name, whichever the parameter is named, typed or described as.
    fn by_meaning(&self, prose: &Prose) -> Option<Match> {
        if among(last_word(&self.name), "index number") {
            let number = self
                .likeliest(NUMBERS_OF_OBJECTS.split(' '))
                .or_else(|| self.ids().first().copied());
            return because("the parameter is a number that counts objects", number);
        }
        let id = self.id();
        if is_id(&self.name) {
            let found = id.or_else(|| self.stand_in_for_id(prose));
            return because("the parameter is an id, and this is the object's", found);
        }
        if id.is_some_and(|id| self.fits_id(id, prose)) {
            return because(
                "the parameter names the object, and its type or description fits the id",
                id,
            );
        }
        let name = self
            .object_name()
            .or_else(|| self.required_with_same_ending());
        because("the parameter is text that names the object", name)
    }

    /// The object's id. For a numeric parameter, one that is not text comes first.
    fn id(&self) -> Option<usize> {
        let ids = self.ids();
        let fits = |&at: &usize| {
            self.shape.form != Form::Integer || self.form(&self.slots[at]) != Form::String
        };
        ids.iter().copied().find(fits).or(ids.first().copied())
    }

    fn ids(&self) -> Vec<usize> {
        let (noun, name) = (self.noun, &self.name);
        let own = [
            format!("{noun}_id"),
            format!("{noun}_uuid"),
            format!("{name}_id"),
        ];
        let names = IDS.split(' ').chain(own.iter().map(String::as_str));
        names.filter_map(|name| self.named(name)).collect()
    }

    /// For `{zone_id}` where the object has no id: its name if the parameter allows one, or its
    /// `zone`.
    fn stand_in_for_id(&self, prose: &Prose) -> Option<usize> {
        let allows_name = prose.has("name slug") || last_word(&self.name) == "identifier";
        if allows_name && let Some(name) = self.object_name() {
            return Some(name);
        }
        let (bare, _) = self.name.rsplit_once('_')?;
        self.likeliest([bare, self.noun])
    }

    /// Whether a parameter such as `{customer}` is this id rather than a name.
    fn fits_id(&self, id: usize, prose: &Prose) -> bool {
        let says_id = prose.has(ID_PROSE) || self.shape.format == "uuid";
        let says_name = prose.has(NAME_PROSE) || among(last_word(&self.name), NAME_ENDINGS);
        let differs =
            self.shape.form == Form::String && self.form(&self.slots[id]) == Form::Integer;
        says_id || !(says_name || differs)
    }

    fn object_name(&self) -> Option<usize> {
        let own = format!("{}_name", self.noun);
        self.likeliest(NAMES.split(' ').chain([own.as_str()]))
    }

    fn required_with_same_ending(&self) -> Option<usize> {
        let ending = format!("_{}", last_word(&self.name));
        let mut slots = self.slots.iter();
        slots.position(|it| {
            it.name.ends_with(&ending) && it.is_required_by_create() && self.is_usable(it)
        })
    }

    /// Of several names, a slug or an id if it comes first, and else the one that create takes and
    /// reads return.
    fn likeliest<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Option<usize> {
        let found: Vec<_> = names.into_iter().filter_map(|it| self.named(it)).collect();
        let first = *found.first()?;
        if self.slots[first].name == "slug" || is_id(&self.slots[first].name) {
            return Some(first);
        }
        let goes_by = |&at: &usize| {
            let slot = &self.slots[at];
            slot.create.is_some() && slot.read.is_some() && !is_id(&slot.name)
        };
        found.into_iter().find(goes_by).or(Some(first))
    }

    /// The usable slot that has this name, or that is read under it.
    fn named(&self, name: &str) -> Option<usize> {
        let name = fold(name);
        let is_read_so = |read: &Field| !read.field.starts_with('/') && fold(&read.name) == name;
        self.slots.iter().position(|slot| {
            let is_named = fold(&slot.name) == name || slot.read.as_ref().is_some_and(is_read_so);
            is_named && self.is_usable(slot)
        })
    }

    /// Whether a slot's value could stand in the path at all.
    fn is_usable(&self, slot: &Slot) -> bool {
        let is_reference = is_id(&slot.name) && slot.read.is_none() && slot.is_optional_in_create();
        match (self.form(slot), self.shape.form) {
            _ if self.skips_references && is_reference => false,
            (Form::Object | Form::Array | Form::Bool, _) => false,
            (Form::String, Form::Integer) => is_id(&slot.name),
            _ => slot.create.is_some() || slot.read.is_some(),
        }
    }

    fn form(&self, slot: &Slot) -> Form {
        let field = slot.read.as_ref().or(slot.any());
        field.map_or(Form::Object, |it| self.shapes.flat_of(it).form)
    }

    /// For `{name}`, the one returned field that is called `…_name` and is not a parent's.
    pub fn only_name(&self, item: &Route) -> Option<Match> {
        if self.name != "name" {
            return None;
        }
        let parents: Vec<_> = item.parameters().into_iter().map(snake).collect();
        let is_own_name = |slot: &Slot| {
            let (Some(owner), Some(read)) = (slot.name.strip_suffix("_name"), &slot.read) else {
                return false;
            };
            let shape = self.shapes.of(read);
            shape.form == Form::String
                && !shape.deprecated
                && !parents.iter().any(|it| it.starts_with(owner))
        };
        let mut found = (0..self.slots.len()).filter(|&at| is_own_name(&self.slots[at]));
        match (found.next(), found.next()) {
            (only, None) => because("it is the object's only name", only),
            _ => None,
        }
    }

    /// For a textual `{key_id}` where no slot is an id at all: `kid`, or else `key`.
    pub fn in_place_of_id(&self) -> Option<&'s Slot> {
        let is_plain_text = self.shape.form == Form::String && self.shape.format.is_empty();
        if !is_id(&self.name) || !is_plain_text || self.slots.iter().any(|it| is_id(&it.name)) {
            return None;
        }
        let is_text = |slot: &Slot| {
            slot.any()
                .is_some_and(|it| self.shapes.of(it).form == Form::String)
        };
        let named = |name: &str| self.slots.iter().find(|it| it.name == name && is_text(it));
        named(&format!("{}id", self.noun.get(..1)?)).or_else(|| named(self.noun))
    }
}

/// The names that a parameter's ends in, the longest first. `id_or_team_slug` has `id`, `team_slug`
/// and `slug`.
fn endings(name: &str) -> Vec<&str> {
    let mut endings = Vec::new();
    for choice in name.split("_or_") {
        endings.push(choice);
        endings.extend(choice.match_indices('_').map(|(at, _)| &choice[at + 1..]));
        endings.extend(
            ["name", "key"]
                .into_iter()
                .filter(|it| choice.ends_with(it)),
        );
    }
    endings
}
