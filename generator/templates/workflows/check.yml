# Checks every change. This file is yours: tfgen never rewrites it.
#
# It needs two repository variables: TFGEN_REPOSITORY, the Git URL of tfgen, and TFGEN_REVISION,
# the commit or tag of the tfgen that generated this crate.
name: Check

on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - uses: ./.github/actions/install-tfgen
        with:
          repository: ${{ vars.TFGEN_REPOSITORY }}
          revision: ${{ vars.TFGEN_REVISION }}
      - run: tfgen generate --check
      - run: cargo build --locked
      - run: cargo test --locked
      - run: tfgen test .
