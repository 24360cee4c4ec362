//! The provider's executable. This file is yours: tfgen never rewrites it.

mod custom;
#[rustfmt::skip]
mod generated;

use std::process::ExitCode;

use tfgen_runtime::rest::RestProvider;

fn main() -> ExitCode {
    provider().serve(generated::SOURCE)
}

fn provider() -> RestProvider {
    custom::extend(generated::provider())
}

#[test]
fn every_schema_is_valid() {
    let errors = provider().check();
    assert!(errors.is_empty(), "{errors:#?}");
}
