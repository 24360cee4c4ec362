//! Which arguments could name somebody's own object, were their values made up.

use std::collections::HashSet;

use tfgen_generator::catalog::entries;
use tfgen_generator::pipeline::Resolved;
use tfgen_generator::words::{Prose, among, last_word, singular, snake};
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::Node;

use super::{Category, is_id, is_name};
use crate::values::field_name;

/// What an API knows of, though it may have no path for them.
const COMMON_NOUNS: &str = "user owner member assignee account author recipient principal group team \
    role project repo repository org organization parent target arn";
/// A path may list these too, but an argument that is called so holds the amount itself.
const MEASURES: &str = "time size count value limit port priority level weight version";
const SAYS_NAME: &str = "name of, names of, slug of, arn of";
const SAYS_ID: &str = "id of, ids of, identifier of, uuid of, id for, s id";

/// The kinds of object that a live API has. The mock holds nobody's.
#[derive(Default)]
pub struct OtherObjects(Option<HashSet<String>>);

/// Which made-up values of an argument could name one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Risk {
    None,
    /// An example could, and a unique text cannot.
    UnlessUnique,
    Any,
}

impl OtherObjects {
    /// The nouns that stand before a placeholder in any path.
    pub fn of(resolved: &Resolved, is_live: bool) -> Self {
        let described = resolved
            .descriptions
            .iter()
            .flat_map(|it| &it.api.operations);
        let types = entries(&resolved.model);
        let called = types
            .iter()
            .flat_map(|it| it.calls())
            .map(|(_, it)| &it.path);
        let paths = described.map(|it| &it.path).chain(called);
        let before_placeholders = paths.flat_map(|path| path.rsplit("/{").skip(1));
        let words = before_placeholders.filter_map(|text| text.rsplit('/').next());
        Self(is_live.then(|| words.map(|it| singular(&snake(it))).collect()))
    }

    pub fn risk(&self, node: &Node) -> Risk {
        let kind = node.model.kind.innermost();
        let is_open = matches!(kind, Kind::String | Kind::Integer | Kind::Number)
            && node.model.values.is_empty();
        let Some(nouns) = self.0.as_ref().filter(|_| is_open && !is_name(node)) else {
            return Risk::None;
        };
        let field = singular(&field_name(node));
        let is_own_id = field == "id" && !node.path.contains('.');
        let is_noun = |word: &str| {
            (nouns.contains(word) || among(word, COMMON_NOUNS)) && !among(word, MEASURES)
        };
        let description = Prose::new(&node.model.description);
        let is_named_after_one =
            is_noun(&field) || is_noun(last_word(&field)) || description.says(SAYS_NAME);
        if !is_own_id && (is_id(node) || description.says(SAYS_ID)) {
            Risk::Any
        } else if !is_named_after_one || Category::of(node) == Some(Category::Prose) {
            Risk::None
        } else if *kind == Kind::String {
            Risk::UnlessUnique
        } else {
            Risk::Any
        }
    }
}
