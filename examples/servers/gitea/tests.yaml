# What `tfgen test --endpoint` needs to know of Gitea that its description does not say.
# docs/testing.md has the commands.
tfgen: 1
openapi: spec.json
provider: {name: gitea}
resources:
  team:
    attributes:
      permission: {synonyms: {read: none, write: none}}
tests:
  repository: {create: {auto_init: true, default_branch: main}}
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
  user_starred: {create: {owner: "${organization.username}", repo: "${repository.name}"}}
