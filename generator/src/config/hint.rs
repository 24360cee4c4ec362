//! Hints for a name that is not among the known ones.

/// How alike two names must be for one to be taken as a slip for the other.
const NEAR: f64 = 0.8;
const MOST_LISTED: usize = 12;

/// A hint that names the candidate nearest to `word`, if one is near.
pub fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let scores = candidates
        .into_iter()
        .map(|it| (strsim::jaro_winkler(word, it), it));
    let (score, nearest) = scores.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score >= NEAR).then(|| format!("did you mean `{nearest}`?"))
}

/// [`did_you_mean`], or else all the candidates if they are few, or else nothing.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates = Vec::from_iter(candidates);
    match did_you_mean(word, candidates.iter().copied()) {
        Some(hint) => hint,
        None if (1..=MOST_LISTED).contains(&candidates.len()) => {
            format!("use `{}`", candidates.join("`, `"))
        }
        None => String::new(),
    }
}
