# Takes in the API's latest description each night, and opens a pull request if the provider changes.
# This file is yours: tfgen never rewrites it.
#
# It needs the variables that check.yml names, and DESCRIPTION_URL, where the description is published.
# Allow Actions to create pull requests in the repository's settings. GitHub runs no checks on those
# unless the secret PULL_REQUEST_TOKEN holds a token of your own.
name: Update

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: update

defaults:
  run:
    shell: bash

jobs:
  update:
    if: vars.DESCRIPTION_URL != '' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/install-tfgen
        with:
          repository: ${{ vars.TFGEN_REPOSITORY }}
          revision: ${{ vars.TFGEN_REVISION }}
      # Breaking changes head the pull request's text, and merging it accepts them.
      - name: Regenerate
        env:
          DESCRIPTION_URL: ${{ vars.DESCRIPTION_URL }}
        run: |
          tfgen generate --allow-breaking \
            --spec "${DESCRIPTION_URL:?set this repository variable to the URL of the description}"
          tfgen diff --since HEAD --markdown >"$RUNNER_TEMP/changes.md"
      - name: Open or update the pull request
        env:
          GH_TOKEN: ${{ secrets.PULL_REQUEST_TOKEN || github.token }}
          BRANCH: tfgen/update
          TITLE: Take in the API's latest description
        run: |
          if [[ -z $(git status --porcelain) ]]; then exit 0; fi
          text=$RUNNER_TEMP/text.md
          # GitHub refuses a longer text.
          head --bytes=60000 "$RUNNER_TEMP/changes.md" >"$text"
          [[ -s $text ]] || echo "No change for the provider's users." >"$text"
          git config user.name "github-actions[bot]"
          git config user.email "github-actions[bot]@users.noreply.github.com"
          git switch --create "$BRANCH"
          git add --all
          git commit --message "$TITLE"
          gh auth setup-git
          # Commits that somebody has added to the branch are never overwritten.
          if git fetch --depth=1 origin "$BRANCH" &&
            [[ $(git log -1 --format=%ae FETCH_HEAD) != "$(git config user.email)" ]] &&
            [[ -n $(gh pr list --head "$BRANCH" --json number --jq '.[]') ]]; then
            echo "::notice::The open pull request has been edited, and is left as it is."
            exit 0
          fi
          git push --force origin "$BRANCH"
          if [[ -n $(gh pr list --head "$BRANCH" --json number --jq '.[]') ]]; then
            gh pr edit "$BRANCH" --body-file "$text"
          else
            gh pr create --head "$BRANCH" --title "$TITLE" --body-file "$text"
          fi
