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
  collaborator: {create: {collaborator: "${user.username}"}}
  content: {create: {content: aGk=}}
  tag: {create: {target: main}}
  tag_protection: {create: {whitelist_usernames: [tfadmin]}}
  team: {create: {permission: read, units: [repo.code]}}
  team_repository: {create: {org: "${organization.username}", repo: "${repository.name}"}}
  user: {create: {password: "${unique}-Pass"}}
  user_starred: {create: {owner: "${organization.username}", repo: "${repository.name}"}}
