//! Which file of a crate uses which, by following each name to the file that defines it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};

/// The names of a path, such as `crate::rest::Client`.
type Names = Vec<String>;

/// What one file defines and mentions, outside its tests.
#[derive(Default)]
struct File {
    path: PathBuf,
    defined: BTreeSet<String>,
    imports: BTreeMap<String, Names>,
    globs: Vec<Names>,
    /// A re-export alone is no use of an item.
    mentioned: BTreeSet<Names>,
    given_methods: Vec<Names>,
}

/// A crate's files, by their modules.
pub struct Graph(BTreeMap<Names, File>);

impl Graph {
    pub fn new(root: &Path, sources: Vec<(PathBuf, String)>) -> Self {
        let file = |(path, text): (PathBuf, String)| {
            let stem = path.strip_prefix(root).unwrap().with_extension("");
            let mut module = Names::from_iter(stem.iter().map(|it| it.display().to_string()));
            module.retain(|name| !["mod", "lib"].contains(&name.as_str()));
            let mut file = File {
                path,
                ..File::default()
            };
            let syntax = syn::parse_file(&text).unwrap();
            file.defined = syntax.items.iter().flat_map(defined_by).collect();
            file.visit_file(&syntax);
            (module, file)
        };
        Self(sources.into_iter().map(file).collect())
    }

    /// For each file, the others that it uses.
    pub fn uses(&self) -> BTreeMap<&Path, BTreeSet<&Path>> {
        let uses = self.0.iter().map(|(module, file)| {
            let found = file.mentioned.iter().filter_map(|it| self.find(module, it));
            let others = found.map(|(path, _)| path).filter(|it| *it != file.path);
            (file.path.as_path(), others.collect())
        });
        uses.collect()
    }

    /// For each type, by its file and name, the files that give it methods.
    pub fn methods(&self) -> BTreeMap<(&Path, String), BTreeSet<&Path>> {
        let mut methods = BTreeMap::<_, BTreeSet<_>>::new();
        for (module, file) in &self.0 {
            for ty in file
                .given_methods
                .iter()
                .filter_map(|it| self.find(module, it))
            {
                methods.entry(ty).or_default().insert(file.path.as_path());
            }
        }
        methods
    }

    /// Where the item that `module` calls `names` is defined, if that is in this crate.
    fn find(&self, module: &[String], names: &[String]) -> Option<(&Path, String)> {
        let (first, rest) = names.split_first()?;
        let file = self.0.get(module)?;
        let child = [module, &names[..1]].concat();
        match first.as_str() {
            "crate" => self.find(&[], rest),
            "self" => self.find(module, rest),
            "super" => self.find(module.split_last()?.1, rest),
            _ if self.0.contains_key(&child) && !rest.is_empty() => self.find(&child, rest),
            _ if file.defined.contains(first) => Some((&file.path, first.clone())),
            _ => match file.imports.get(first) {
                // As in `use log::log`, where the first name is another crate's.
                Some(import) if import[0] == *first && !self.0.contains_key(&child) => None,
                Some(import) => self.find(module, &[import, rest].concat()),
                None if self.0.contains_key(&child) => None,
                None if file.globs.iter().any(|glob| glob[0] == *first) => None,
                None => {
                    (file.globs.iter()).find_map(|glob| self.find(module, &[glob, names].concat()))
                }
            },
        }
    }
}

fn defined_by(item: &syn::Item) -> Vec<String> {
    use syn::Item::{Const, Enum, Fn, Macro, Static, Struct, Trait, Type};
    let name = match item {
        Const(it) => &it.ident,
        Enum(it) => &it.ident,
        Fn(it) => &it.sig.ident,
        Static(it) => &it.ident,
        Struct(it) => &it.ident,
        Trait(it) => &it.ident,
        Type(it) => &it.ident,
        Macro(it) => {
            let types = regex_lite::Regex::new(r"\b(?:struct|enum) (\w+)").unwrap();
            let body = it.mac.tokens.to_string();
            let declared = types.captures_iter(&body).map(|it| it[1].to_owned());
            return declared
                .chain(it.ident.iter().map(ToString::to_string))
                .collect();
        }
        _ => return Vec::new(),
    };
    vec![name.to_string()]
}

fn names(path: &syn::Path) -> Names {
    path.segments
        .iter()
        .map(|it| it.ident.to_string())
        .collect()
}

impl File {
    fn import(&mut self, mut path: Names, tree: &syn::UseTree, is_private: bool) {
        let (name, alias) = match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(path, &step.tree, is_private);
            }
            syn::UseTree::Group(group) => {
                return (group.items.iter())
                    .for_each(|it| self.import(path.clone(), it, is_private));
            }
            syn::UseTree::Glob(_) => return self.globs.push(path),
            syn::UseTree::Name(it) => (&it.ident, None),
            syn::UseTree::Rename(it) => (&it.ident, Some(it.rename.to_string())),
        };
        path.extend((name != "self").then(|| name.to_string()));
        if is_private {
            self.mentioned.insert(path.clone());
        }
        let alias = alias.or_else(|| path.last().cloned()).unwrap();
        self.imports.insert(alias, path);
    }
}

impl Visit<'_> for File {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        let is_private = matches!(item.vis, syn::Visibility::Inherited);
        self.import(Names::new(), &item.tree, is_private);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if item.ident != "tests" {
            visit::visit_item_mod(self, item);
        }
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        if let (None, syn::Type::Path(ty)) = (&item.trait_, &*item.self_ty) {
            self.given_methods.push(names(&ty.path));
        }
        visit::visit_item_impl(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.mentioned.insert(names(path));
        visit::visit_path(self, path);
    }
}
