//! A resource's upgrades over all its versions.

use tfgen_runtime::rest::model::{Resource, Takeover, Upgrade};
use tfgen_runtime::rest::resolved::Node;

use crate::catalog::{name_suffixes, renamed_path};

/// An attribute that has the right to a value which some upgrade may have dropped.
pub(super) struct Heir {
    /// In the terms of the version after the last upgrade.
    pub path: String,
    /// The name under which the value was stored.
    pub name: String,
    pub node: Node,
}

/// Where the versions of a locked resource start.
pub(super) struct Versions {
    takeover: Option<Takeover>,
    has_upgrades: bool,
}

impl Versions {
    pub fn of(locked: &Resource) -> Self {
        Self {
            takeover: locked.takeover.clone(),
            has_upgrades: !locked.upgrades.is_empty(),
        }
    }

    /// Starts those of `resource` there too, unless `tfgen.yaml` states its takeover. Returns whether
    /// users' state still means what it did.
    pub fn continue_in(self, resource: &mut Resource, is_stated: bool) -> bool {
        let [was, is] =
            [&self.takeover, &resource.takeover].map(|it| it.as_ref().map(|it| it.version));
        if !is_stated && was != is {
            resource.takeover = self.takeover;
        }
        !is_stated || was == is || (was < is && !self.has_upgrades)
    }
}

/// The lock's upgrades and any more that `tfgen.yaml` has, or `None` if it contradicts them.
pub(super) fn with_stated(locked: &[Upgrade], stated: &[Upgrade]) -> Option<Vec<Upgrade>> {
    let is_same = |(a, b): (&Upgrade, &Upgrade)| as_first_written(a) == as_first_written(b);
    let more = stated.iter().skip(locked.len());
    (locked.iter().zip(stated).all(is_same)).then(|| locked.iter().chain(more).cloned().collect())
}

/// The upgrade before anything that it removes came back.
fn as_first_written(upgrade: &Upgrade) -> Upgrade {
    let mut first = upgrade.clone();
    let restored = Vec::from_iter(std::mem::take(&mut first.restore).into_keys());
    let is_inside = |path: &&String| {
        restored
            .iter()
            .any(|it| path.starts_with(&format!("{it}.")))
    };
    (first.remove).extend(restored.iter().filter(|it| !is_inside(it)).cloned());
    first.remove.sort();
    for path in &restored {
        for suffix in name_suffixes(true) {
            first.rename.remove(&format!("{path}{suffix}"));
        }
    }
    first
}

/// Has the upgrade that dropped the heir's value keep it, and returns whether there was one.
pub(super) fn restore(history: &mut [Upgrade], heir: &Heir) -> bool {
    let mut path = heir.path.clone();
    for upgrade in history.iter_mut().rev() {
        let name_after = last_name(&path).to_owned();
        path = before(upgrade, &path);
        let stored = format!(
            "{}{}",
            &path[..path.len() - last_name(&path).len()],
            heir.name
        );
        if upgrade.rename.contains_key(&stored) {
            return false;
        }
        if let Some(at) = upgrade.remove.iter().position(|it| *it == stored) {
            upgrade.remove.remove(at);
            let suffixes = name_suffixes(heir.node.has_write_only_form).iter();
            let renames = suffixes.map(|it| (stored.clone() + it, name_after.clone() + it));
            (upgrade.rename).extend(renames.filter(|_| name_after != heir.name));
            add_types(upgrade, stored, &heir.node);
            return true;
        }
    }
    false
}

/// One history for a resource and for a retired one that it takes over, given what each would have
/// alone. The longer serves both if its further upgrades find nothing in the state of `resource`.
pub(super) fn shared(
    own: &[Upgrade],
    retired: &[Upgrade],
    resource: &Node,
) -> Option<Vec<Upgrade>> {
    let is_harmless = |it: &Upgrade| {
        let changed = it
            .rename
            .keys()
            .chain(it.convert.keys())
            .chain(it.restore.keys());
        let mut paths = changed.chain(&it.remove).chain(&it.custom);
        paths.all(|path| stored_at(resource, path).is_none())
    };
    let further = retired.strip_prefix(own)?;
    further.iter().all(is_harmless).then(|| retired.to_vec())
}

/// The attribute at an upgrade's path.
pub(super) fn stored_at<'a>(root: &'a Node, path: &str) -> Option<&'a Node> {
    let mut names = path.split('.').filter(|it| *it != "*");
    names.try_fold(root, |node, name| node.child(name))
}

fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

fn add_types(upgrade: &mut Upgrade, path: String, node: &Node) {
    let elements = node.model.kind.element().map_or("", |_| ".*");
    for child in node.declared() {
        add_types(upgrade, format!("{path}{elements}.{}", child.name()), child);
    }
    upgrade.restore.insert(path, node.model.kind.clone());
}

/// A path in the terms of the version before an upgrade.
fn before(upgrade: &Upgrade, path: &str) -> String {
    let mut prefix = String::new();
    for name in path.split('.') {
        let siblings = upgrade.rename.iter().filter_map(|(old, new)| {
            let own = old.strip_prefix(&prefix).filter(|it| !it.contains('.'))?;
            (new == name).then_some(own)
        });
        prefix = format!("{prefix}{}.", { siblings }.next().unwrap_or(name));
    }
    prefix.trim_end_matches('.').to_owned()
}

/// What these upgrades call the attribute that was at `path`, if they rename it.
pub(super) fn renamed(upgrades: &[Upgrade], path: &str) -> Option<String> {
    let now = (upgrades.iter()).fold(path.to_owned(), |now, it| renamed_path(&now, &it.rename));
    let [was, is] = [path, &now].map(last_name);
    (was != is).then(|| is.to_owned())
}
