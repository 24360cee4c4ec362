//! Errors, in the shape that the description declares.

use serde_json::json;
use tfgen_generator::spec::Status;

use crate::mock::http::{self, Answer};
use crate::mock::operations::json_content;
use crate::mock::routes::Route;
use crate::values::as_answered;

pub struct Refusal {
    pub status: u16,
    message: String,
}

impl Refusal {
    pub fn new(status: u16, message: String) -> Self {
        Self { status, message }
    }

    pub fn invalid(message: String) -> Self {
        Self::new(400, message)
    }

    pub fn missing(resource: &str) -> Self {
        Self::new(404, format!("there is no such {resource}"))
    }

    pub fn conflict(resource: &str) -> Self {
        Self::new(409, format!("this {resource} exists already"))
    }

    /// In the declared shape of that error, if it has room for the message.
    pub fn answer(&self, route: &Route<'_>) -> Answer {
        let responses = route
            .described
            .map_or(&[][..], |it| &it.operation.responses);
        let declared = |status| responses.iter().find(|it| it.status == status);
        let has = |code| declared(Status::Code(code)).is_some();
        let status = match self.status {
            400 if !has(400) && has(422) => 422,
            status => status,
        };
        let statuses = [Status::Code(status), Status::Range(4), Status::Default];
        let response = statuses.into_iter().find_map(declared);
        let view = route.view(response.and_then(json_content).and_then(|it| it.schema));

        let text = &self.message;
        let usual = json!({"message": text, "detail": text});
        let bodies = [
            json!({"message": text}),
            json!({"detail": text}),
            json!({"error": usual}),
            json!({"errors": [usual]}),
        ];
        let mut shown = bodies.iter().map(|body| as_answered(&view, body));
        let telling = shown.find(|it| it.to_string().contains(&json!(text).to_string()));
        http::json(status, &telling.unwrap_or(json!({"message": text})))
    }
}
