//! Which of the inferred types to publish: `include`, `exclude` and `closed`.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context as _, Result};
use globset::{Glob, GlobSet};

use crate::catalog::TypeKind;
use crate::report::Report;
use crate::spec::{Api, Operation};

pub struct Selection<'o> {
    include: Globs<'o>,
    exclude: Globs<'o>,
    /// The types that are asked for by name.
    admitted: &'o BTreeSet<(TypeKind, String)>,
    is_closed: bool,
    /// The names of the types that the provider has already.
    published: HashSet<&'o str>,
}

/// A type that could be published.
pub struct Candidate<'a> {
    pub kind: TypeKind,
    pub name: &'a str,
    pub full_name: String,
    pub operations: &'a [&'a Operation],
    pub is_new: bool,
    /// Why annotations leave it out, unless it is asked for.
    pub on_request: Option<&'static str>,
}

impl<'o> Selection<'o> {
    pub fn new(
        [include, exclude]: [&'o [String]; 2],
        (admitted, is_closed): (&'o BTreeSet<(TypeKind, String)>, bool),
        published: HashSet<&'o str>,
    ) -> Result<Self> {
        Ok(Self {
            include: Globs::new(include)?,
            exclude: Globs::new(exclude)?,
            admitted,
            is_closed,
            published,
        })
    }

    /// Why a type is left out, if it is.
    pub fn refusal(&mut self, it: &Candidate) -> Option<String> {
        let is_included = self.include.all.is_empty() || self.include.matches(it);
        if self.exclude.matches(it) {
            return Some("its type is excluded".into());
        } else if !is_included {
            return Some("its type is not among those included".into());
        }
        let (name, section) = (it.name, it.kind.section());
        // A line that already stands for a type of another kind has not chosen this one.
        let is_chosen = |glob: &String| {
            *glob == format!("{section}.{name}")
                || ([name, &it.full_name].contains(&&**glob) && !self.published.contains(name))
        };
        let why = match it.on_request {
            _ if !it.is_new || self.admitted.contains(&(it.kind, name.to_owned())) => return None,
            _ if self.is_closed && !self.include.all.iter().any(is_chosen) => {
                "the list of types is closed"
            }
            why => why.filter(|_| self.include.all.is_empty())?,
        };
        Some(format!(
            "{why}; `{name}: {{}}` under `{section}` publishes it"
        ))
    }

    pub fn warn_of_unmatched(&self, api: &Api, report: &mut Report) {
        let hint = "a glob matches a type's name, one of its paths or one of its tags";
        let message = |glob| format!("`{glob}` matches no type");
        for glob in self.include.unmatched() {
            report.warn("include", &api.place, message(glob), hint);
        }
        for glob in self.exclude.unmatched() {
            report.warn("exclude", &api.place, message(glob), hint);
        }
    }
}

struct Globs<'o> {
    all: &'o [String],
    /// The kind that each is for, if it starts with a section's name and a dot.
    kinds: Vec<Option<TypeKind>>,
    set: GlobSet,
    /// The indices of the globs that have matched a type.
    matched: HashSet<usize>,
}

impl<'o> Globs<'o> {
    fn new(all: &'o [String]) -> Result<Self> {
        let (mut kinds, mut parsed) = (Vec::new(), Vec::new());
        for glob in all {
            let start = glob.split_once('.').unwrap_or_default();
            let kind = TypeKind::ALL.into_iter().find(|it| it.section() == start.0);
            let pattern = Glob::new(kind.map_or(glob, |_| start.1));
            parsed.push(pattern.with_context(|| format!("`{glob}` is not a valid glob"))?);
            kinds.push(kind);
        }
        Ok(Self {
            all,
            kinds,
            set: GlobSet::new(parsed)?,
            matched: HashSet::new(),
        })
    }

    fn unmatched(&self) -> impl Iterator<Item = &String> {
        let all = self.all.iter().enumerate();
        all.filter(|it| !self.matched.contains(&it.0))
            .map(|it| it.1)
    }

    /// Whether one matches the type's name, or an operation's path or tag.
    fn matches(&mut self, it: &Candidate) -> bool {
        let matches: Vec<_> = (it.operations.iter())
            .flat_map(|operation| operation.tags.iter().chain([&operation.key]))
            .map(String::as_str)
            .chain([it.name, &it.full_name])
            .flat_map(|label| self.set.matches(label))
            .filter(|&at| self.kinds[at].is_none_or(|kind| kind == it.kind))
            .collect();
        self.matched.extend(&matches);
        !matches.is_empty()
    }
}
