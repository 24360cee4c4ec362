//! What one page says about the whole list.

use reqwest::Url;
use serde_json::{Map, Value as Json};

use crate::rest::codec::{is_blank_json, scalar_text};
use crate::rest::http::Response;
use crate::rest::resolved::{Call, Field};
use crate::rest::vocabulary::Words;

/// Words in the names of the objects that speak of a page.
const HOLDERS: Words =
    Words("meta metadata pagination paging page pages info links cursor cursors");
const TOTALS: Words = Words(
    "filtered_count total_filtered records_filtered total_count total_entries total_items \
     total_results total_elements total_records total_size odata_count",
);
/// These may as well count only the page.
const COUNTS: Words = Words("total count");
const PAGE_COUNTS: Words = Words("total_pages page_count num_pages pages");
const PAGE_NUMBERS: Words = Words("current_page page page_number page_index number current");
const PAGE_SIZES: Words = Words("per_page page_size limit max_results");
const MORE: Words = Words("has_more has_next has_next_page has_more_items");
const CUT: Words = Words("more is_truncated truncated incomplete_results");
const LAST: Words = Words("is_last is_last_page last");
const NEXT: Words = Words(
    "next next_link odata_next_link next_url next_page_url next_page_uri next_href next_page \
     next_cursor next_token next_page_token next_marker next_offset continuation_token",
);
const PREVIOUS: Words = Words("previous prev previous_page prev_page has_previous has_prev");

/// Each is absent where the answer does not say.
#[derive(Debug, Default)]
pub(super) struct Signs {
    /// How many elements the whole list has.
    pub total: Option<usize>,
    /// That may be this page's own count, and so proves no end.
    pub total_is_doubtful: bool,
    pub page_count: Option<usize>,
    pub last_page: Option<usize>,
    /// This page's own number.
    pub number: Option<usize>,
    pub size: Option<usize>,
    pub has_more: Option<bool>,
    /// Whether it has a link, token or number for the next page.
    pub names_next: Option<bool>,
    pub next_url: Option<Url>,
    pub names_previous: Option<bool>,
    /// The `Range` that asks for the next part.
    pub next_range: Option<String>,
}

impl Signs {
    /// `length` is the number of its elements.
    pub fn of(call: &Call, response: &Response, length: usize) -> Self {
        let places = Places::of(call, &response.json);
        let header = |names: &[&str]| {
            let mut values = names.iter().filter_map(|name| response.header(name));
            values.find_map(|text| text.trim().parse().ok())
        };
        let range = response
            .header("content-range")
            .and_then(ContentRange::parse);
        let certain = match &call.total {
            Some(field) => field.get(&response.json).and_then(count),
            None => header(&["x-total-count", "x-total", "total-count"])
                .or_else(|| range.as_ref()?.total),
        };
        let guessed = (places.find(TOTALS, count))
            .or_else(|| places.find(COUNTS, count).filter(|it| *it != length))
            .filter(|_| call.total.is_none());
        let is_partial = response.status == 206 && length > 0 && certain.is_none();
        let is_set = |json: &Json| Some(!is_blank_json(json));
        let next_url = |json: &Json| link(response, json);
        Self {
            total: certain.or(guessed),
            total_is_doubtful: certain.is_none() && guessed == Some(length),
            page_count: header(&["x-total-pages"])
                .or_else(|| places.find(PAGE_COUNTS, count))
                .filter(|_| call.total.is_none()),
            last_page: places.find(Words("last_page"), count),
            number: places.find(PAGE_NUMBERS, count),
            size: places.find(PAGE_SIZES, count),
            has_more: (places.find_anywhere(MORE, Json::as_bool))
                .or_else(|| places.find(CUT, Json::as_bool))
                .or_else(|| response.header("x-has-more")?.to_lowercase().parse().ok())
                .or_else(|| places.find(LAST, |it| Some(!it.as_bool()?)))
                .or(is_partial.then_some(true)),
            names_next: (places.find(NEXT, is_set))
                .or_else(|| Some(!response.header("x-next-page")?.is_empty())),
            // Under any other name, only a link to this same list is about its pages.
            next_url: (places.find(NEXT, next_url)).or_else(|| {
                let url = places.find_anywhere(NEXT, next_url)?;
                (url.path() == response.url.path()).then_some(url)
            }),
            names_previous: places.find(PREVIOUS, is_set),
            next_range: (response.header("next-range").map(str::to_owned))
                .or_else(|| range?.following(response.status)),
        }
    }
}

fn count(json: &Json) -> Option<usize> {
    let text = scalar_text(json)?;
    text.strip_suffix(".0").unwrap_or(&text).parse().ok()
}

fn link(response: &Response, json: &Json) -> Option<Url> {
    let text = json.as_str().or(json["href"].as_str())?;
    let is_url = text.starts_with(['/', '?']) || text.starts_with("http");
    response.url.join(text).ok().filter(|_| is_url)
}

/// The objects of an answer in which to look, outermost first.
struct Places<'a> {
    /// The top, the envelopes of the list, and what is named as being about pages.
    telling: Vec<&'a Map<String, Json>>,
    /// The other objects just below the top, whose `total` may be of anything.
    others: Vec<&'a Map<String, Json>>,
}

impl<'a> Places<'a> {
    fn of(call: &Call, body: &'a Json) -> Self {
        let path = call.items.as_ref().map_or(&[][..], Field::keys);
        let envelopes = &path[..path.len().saturating_sub(1)];
        let (mut telling, mut others) = (Vec::from_iter(body.as_object()), Vec::new());
        let mut level = telling.clone();
        for depth in 0..2 {
            let inside = level.iter().copied().flatten();
            let objects = inside.filter_map(|(key, it)| Some((key, it.as_object()?)));
            let (named, unnamed): (Vec<_>, Vec<_>) =
                objects.partition(|(key, _)| HOLDERS.occur_in(key) || envelopes.contains(key));
            others.extend(unnamed.iter().map(|it| it.1).filter(|_| depth == 0));
            level = named.iter().map(|it| it.1).collect();
            telling.extend(&level);
        }
        Self { telling, others }
    }

    fn find<T>(&self, names: Words, read: impl Fn(&Json) -> Option<T>) -> Option<T> {
        find_in(&self.telling, names, &read)
    }

    fn find_anywhere<T>(&self, names: Words, read: impl Fn(&Json) -> Option<T>) -> Option<T> {
        find_in(&self.telling, names, &read).or_else(|| find_in(&self.others, names, &read))
    }
}

/// What `read` makes of the value with the likeliest of `names` that it can make anything of.
fn find_in<T>(
    objects: &[&Map<String, Json>],
    names: Words,
    read: &impl Fn(&Json) -> Option<T>,
) -> Option<T> {
    let entries = objects.iter().copied().flatten();
    let found = entries.filter_map(|(key, json)| Some((names.rank(key)?, read(json)?)));
    found.min_by_key(|(rank, _)| *rank).map(|(_, value)| value)
}

/// `items 0-24/100`, in which the unit may be missing, and either side of the slash a star.
struct ContentRange<'a> {
    unit: Option<&'a str>,
    span: Option<(usize, usize)>,
    total: Option<usize>,
}

impl<'a> ContentRange<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (unit, rest) = text.split_once([' ', '=']).unzip();
        let (span, total) = rest.unwrap_or(text).split_once('/')?;
        let span = span.split_once('-');
        (unit != Some("bytes")).then(|| Self {
            unit,
            span: span.and_then(|(first, last)| first.parse().ok().zip(last.parse().ok())),
            total: total.parse().ok(),
        })
    }

    fn following(&self, status: u16) -> Option<String> {
        let (first, last) = self.span?;
        let next = last.checked_add(1)?;
        let end = next.checked_add(last.checked_sub(first)?)?;
        let unit = self.unit.map(|it| format!("{it}=")).unwrap_or_default();
        let has_more = self.total.map_or(status == 206, |total| next < total);
        has_more.then(|| format!("{unit}{next}-{end}"))
    }
}
