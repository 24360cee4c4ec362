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
      - name: Install tfgen
        working-directory: ${{ runner.temp }}
        env:
          TFGEN_REPOSITORY: ${{ vars.TFGEN_REPOSITORY }}
          TFGEN_REVISION: ${{ vars.TFGEN_REVISION }}
        run: |
          cargo install --locked tfgen \
            --git "${TFGEN_REPOSITORY:?set this repository variable to the Git URL of tfgen}" \
            --rev "${TFGEN_REVISION:?set this repository variable to a commit or tag of tfgen}"
      - run: tfgen generate --check
      - run: cargo build --locked
      - run: cargo test --locked
      - run: tfgen test .
