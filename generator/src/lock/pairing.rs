//! Decides which type or attribute of the last version each of the new version is.

pub struct Pairing<T> {
    /// Old and new, in the new version's order.
    pub kept: Vec<(T, T)>,
    pub added: Vec<T>,
    pub removed: Vec<T>,
}

/// A reason to think that an old and a new item are the same.
pub type Rule<'a, T> = &'a dyn Fn(T, T) -> bool;

/// Pairs items by each rule in turn, so a stronger rule has its pick before a weaker one.
pub fn pair<T: Copy>(
    old: impl IntoIterator<Item = T>,
    new: impl IntoIterator<Item = T>,
    rules: &[Rule<'_, T>],
) -> Pairing<T> {
    let mut removed: Vec<_> = old.into_iter().collect();
    let mut matches: Vec<_> = new.into_iter().map(|new| (None, new)).collect();
    for rule in rules {
        for (old, new) in matches.iter_mut().filter(|(old, _)| old.is_none()) {
            if let Some(at) = removed.iter().position(|&it| rule(it, *new)) {
                *old = Some(removed.remove(at));
            }
        }
    }
    let (mut kept, mut added) = (Vec::new(), Vec::new());
    for (old, new) in matches {
        match old {
            Some(old) => kept.push((old, new)),
            None => added.push(new),
        }
    }
    Pairing {
        kept,
        added,
        removed,
    }
}
