//! A resource's upgrades over all its versions.

use tfgen_runtime::rest::model::Upgrade;
use tfgen_runtime::rest::resolved::Node;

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
    first
}

/// Has the upgrade that removed an attribute keep its value, now that it is back as `node`. `path`
/// is in the terms of the version after the last upgrade.
pub(super) fn restore(history: &mut [Upgrade], path: &str, node: &Node) {
    let mut path = path.to_owned();
    for upgrade in history.iter_mut().rev() {
        path = before(upgrade, &path);
        if let Some(at) = upgrade.remove.iter().position(|it| *it == path) {
            upgrade.remove.remove(at);
            return add_types(upgrade, path, node);
        }
    }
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
    let mut now = path.to_owned();
    for upgrade in upgrades {
        let names = Vec::from_iter(now.split('.'));
        let step = |at: usize| {
            let new = upgrade.rename.get(&names[..=at].join("."));
            new.map_or(names[at], String::as_str)
        };
        now = Vec::from_iter((0..names.len()).map(step)).join(".");
    }
    let [was, is] = [path, &now].map(|it| it.rsplit('.').next().unwrap_or(it));
    (was != is).then(|| is.to_owned())
}
