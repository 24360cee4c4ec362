# This file is yours: tfgen never rewrites it.
name: Install tfgen
description: Puts tfgen on PATH, from the cache, from its release, or else from source.

inputs:
  repository:
    description: The Git URL of tfgen
    required: true
  revision:
    description: A commit or a tag of tfgen
    required: true

runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: ~/.tfgen
        key: tfgen-${{ runner.os }}-${{ runner.arch }}-${{ inputs.repository }}-${{ inputs.revision }}
    - shell: bash
      working-directory: ${{ runner.temp }}
      env:
        REPOSITORY: ${{ inputs.repository }}
        REVISION: ${{ inputs.revision }}
      run: |
        : "${REPOSITORY:?set the repository variable TFGEN_REPOSITORY to the Git URL of tfgen}"
        : "${REVISION:?set the repository variable TFGEN_REVISION to a commit or tag of tfgen}"
        mkdir -p ~/.tfgen/bin
        echo ~/.tfgen/bin >>"$GITHUB_PATH"
        if [[ -x ~/.tfgen/bin/tfgen ]]; then exit 0; fi
        name=tfgen-$(rustc --print host-tuple)-$REVISION
        url=${REPOSITORY%.git}/releases/download/$REVISION/$name.tar.gz
        if curl --fail --fail-early --silent --location --remote-name-all "$url" "$url.sha256"; then
          sha256sum --check "$name.tar.gz.sha256"
          tar -xzf "$name.tar.gz" -C ~/.tfgen/bin --strip-components=1 "$name/tfgen"
        else
          cargo install --locked tfgen --git "$REPOSITORY" --rev "$REVISION" --root ~/.tfgen
        fi
