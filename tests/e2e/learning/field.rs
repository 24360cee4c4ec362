//! One argument of a random server, with a habit that its description does not tell of.

use serde_json::{Value as Json, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Habit {
    Plain,
    RefusesChange,
    IgnoresChange,
    /// An update takes it, though only the create describes it.
    ChangesUnannounced,
    Unshown,
    Masked,
    HasSynonym,
    HasDefault,
    ClearedByMinusOne,
    Needless,
    AddsKey,
    // These three look like others, and must teach nothing of the sort.
    OnlyGrows,
    TakesNoMadeUpValue,
    FallsBack,
    // Only a top-level argument has one of these.
    Needed,
    OnlyInUpdate,
    SetOnce,
    SetsPrice,
    /// The update ignores it, and a PUT of its own takes it.
    HasOwnCall,
}

use Habit::*;

pub const ANYWHERE: [Habit; 14] = [
    Plain,
    RefusesChange,
    IgnoresChange,
    ChangesUnannounced,
    Unshown,
    Masked,
    HasSynonym,
    HasDefault,
    ClearedByMinusOne,
    Needless,
    AddsKey,
    OnlyGrows,
    TakesNoMadeUpValue,
    FallsBack,
];
pub const AT_THE_TOP: [Habit; 5] = [Needed, OnlyInUpdate, SetOnce, SetsPrice, HasOwnCall];

#[derive(Clone, Debug)]
pub struct Field {
    pub name: &'static str,
    pub habit: Habit,
    /// It lies in the object `spec`.
    pub is_nested: bool,
}

impl Field {
    pub fn pointer(&self) -> String {
        format!(
            "{}/{}",
            if self.is_nested { "/spec" } else { "" },
            self.name
        )
    }

    pub fn schema(&self) -> Json {
        match self.habit {
            HasSynonym => json!({"type": "string", "enum": ["read", "write", "admin"]}),
            FallsBack => json!({"type": "string", "enum": ["basic", "plus", "premium"]}),
            HasDefault | ClearedByMinusOne | OnlyGrows | SetsPrice => json!({"type": "integer"}),
            AddsKey => json!({"type": "object", "additionalProperties": {"type": "string"}}),
            _ => json!({"type": "string"}),
        }
    }

    pub fn is_said_to_be_required(&self) -> bool {
        matches!(self.habit, Needless | OnlyGrows)
    }

    /// Two values that a user might give it.
    pub fn values(&self) -> [Json; 2] {
        match self.habit {
            HasSynonym => ["admin", "write"].map(Json::from),
            FallsBack => ["basic", "plus"].map(Json::from),
            HasDefault | ClearedByMinusOne | OnlyGrows | SetsPrice => [7, 9].map(Json::from),
            AddsKey => ["a", "b"].map(|it| json!({"team": it})),
            _ => ["sku-1", "sku-2"].map(Json::from),
        }
    }

    pub fn cannot_change(&self) -> bool {
        matches!(self.habit, RefusesChange | IgnoresChange | SetOnce)
    }

    /// What the server holds when it has no value.
    pub fn unset(&self) -> Json {
        match self.habit {
            HasDefault => json!(30),
            FallsBack => json!("basic"),
            _ => Json::Null,
        }
    }

    /// What the server holds for a value that it takes.
    pub fn stored(&self, value: &Json) -> Json {
        let mut value = value.clone();
        match self.habit {
            _ if value.is_null() => return self.unset(),
            HasSynonym if value == "write" => value = json!("edit"),
            FallsBack if value == "premium" => value = self.unset(),
            ClearedByMinusOne if value == -1 => value = Json::Null,
            AddsKey => value["managed-by"] = json!("platform"),
            _ => {}
        }
        value
    }

    pub fn shown(&self, held: &Json) -> Option<Json> {
        match self.habit {
            Unshown => None,
            Masked if !held.is_null() => Some(json!("********")),
            _ => Some(held.clone()),
        }
    }

    pub fn create(&self, sent: Option<&Json>) -> Result<Json, String> {
        match (self.habit, sent) {
            (Needed | OnlyGrows, None) => Err(format!("{} is required", self.name)),
            (OnlyInUpdate, Some(_)) => Err("that is not possible yet".into()),
            (_, sent) => self.checked(sent.unwrap_or_default()),
        }
    }

    /// `resets` says that the update resets what it leaves out.
    pub fn update(&self, held: &Json, sent: Option<&Json>, resets: bool) -> Result<Json, String> {
        let is_kept = self.cannot_change()
            || matches!(
                self.habit,
                ChangesUnannounced | Needed | OnlyGrows | HasOwnCall
            );
        let Some(sent) = sent else {
            return Ok(if resets && !is_kept {
                self.unset()
            } else {
                held.clone()
            });
        };
        match self.habit {
            IgnoresChange | HasOwnCall => Ok(held.clone()),
            RefusesChange if sent != held => Err("that cannot be changed".into()),
            SetOnce if !held.is_null() && sent != held => Err("that has been decided".into()),
            OnlyGrows if sent.as_i64() < held.as_i64() => Err("that is too small".into()),
            HasDefault | ClearedByMinusOne if sent.is_null() => Ok(held.clone()),
            _ => self.checked(sent),
        }
    }

    fn checked(&self, sent: &Json) -> Result<Json, String> {
        let is_invalid = self.habit == TakesNoMadeUpValue && !self.values().contains(sent);
        match is_invalid && !sent.is_null() {
            true => Err("that is not valid".into()),
            false => Ok(self.stored(sent)),
        }
    }

    /// The keys that there are to learn.
    pub fn facts(&self, resets: bool) -> Json {
        match self.habit {
            RefusesChange | IgnoresChange if resets => {
                json!({"replace": true, "update_field": self.name})
            }
            RefusesChange | IgnoresChange => json!({"replace": true}),
            ChangesUnannounced => json!({"replace": false}),
            Unshown => json!({"unreturned": true}),
            Masked => json!({"sensitive": true, "write_only": true}),
            HasSynonym => json!({"synonyms": {"write": "edit"}}),
            HasDefault | FallsBack => json!({"default": self.unset()}),
            ClearedByMinusOne if !resets => json!({"clear": -1}),
            HasOwnCall => json!({"clear": null}),
            Needless => json!({"required": false}),
            AddsKey => json!({"server_keys": ["managed-by"]}),
            Needed => json!({"required": true}),
            OnlyInUpdate => json!({"update_only": true}),
            SetOnce => json!({"set_once": true}),
            _ => json!({}),
        }
    }
}
