# The values that `tfgen learn` and `tfgen test --endpoint` cannot make up for Gitea.
tfgen: 1
openapi: spec.json
provider: {name: gitea}
tests:
  repository: {create: {auto_init: true, default_branch: main}}
  repository_pull: {create: {base: main, head: "${repository_branch.new_branch_name}"}}
  pull_review: {create: {body: Looks fine.}}
  # The test would choose to unset an argument that Gitea has no way to empty.
  repository_release: {update: {name: "${unique}"}}
  release_asset: {create: {attachment: Some text.}, update: {name: "${unique}"}}
  organization_public_member: {create: {username: tfadmin}}
  repository_team: {create: {team: "${team.name}"}}
  admin_hook: &hook
    create: {type: gitea, config: {url: "http://127.0.0.1:9/", content_type: json}}
  organization_hook: *hook
  repository_hook: *hook
  user_hook: *hook
  application_oauth2: {create: {redirect_uris: ["https://example.com/"]}}
  repository_collaborator: {create: {collaborator: "${user.username}"}}
  repository_content: {create: {content: aGk=}}
  repository_tag: {create: {target: main}}
  repository_tag_protection: {create: {name_pattern: v1, whitelist_usernames: [tfadmin]}}
  team: {create: {permission: read, units: [repo.code]}}
  team_repository: {create: {org: "${organization.username}", repo: "${repository.name}"}}
  user: {create: {password: "${unique}-Pass", login_name: "${unique}"}}
  user_token: {create: {scopes: ["read:user"]}}
  issue_subscription: {create: {user: "${user.username}"}}
  # Their private halves were thrown away.
  repository_key: {create: {key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEm+zmDjUXZqmWQR/yZOg/Z3vD0pydYA4z/aZpxCPpcp}}
  user_key: {create: {key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIBvNERu2wccOUQVGAdlHDh4T62lmhm2OEXsTO++mio5l}}
  user_gpg_key:
    create:
      armored_public_key: |
        -----BEGIN PGP PUBLIC KEY BLOCK-----

        mDMEazj6bRYJKwYBBAHaRw8BAQdAxU5R4Yf3OC1YskRwdyXIr6BPNZCE8OTGze+i
        U+ha87S0FHRmYWRtaW5AZXhhbXBsZS50ZXN0iJAEExYIADgWIQSFSi5d44aK4a7I
        ZZm684OQDg7jKAUCazj6bQIbAwULCQgHAgYVCgkICwIEFgIDAQIeAQIXgAAKCRC6
        84OQDg7jKFgmAP9NJUqOvGOWsoyPj3gma6OClIQ02PnMqknI3Phu1qN5NwEAm/gh
        sNOl+dwgjez+mobqRuSdw/O0KOSkacfm+KNFtwg=
        =mwy/
        -----END PGP PUBLIC KEY BLOCK-----
  user_starred: {create: {owner: "${organization.username}", repo: "${repository.name}"}}
