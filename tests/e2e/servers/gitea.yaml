gitea_organization.acme:
  path: /orgs/acme
  import: acme
  created: {full_name: Acme Limited, website: "https://acme.example.com"}
  update: description = "Makers of everything"
  updated: {description: Makers of everything}
  edit: [PATCH /orgs/acme, {full_name: Taken over}]
gitea_organization_label.urgent:
  path: /orgs/acme/labels/{id}
  import: acme/{id}
  created: {name: urgent, color: ff00aa, description: Drop everything}
  update: name = "pressing"
  updated: {name: pressing}
  spelling: color = "ff00aa"
  edit: ["PATCH /orgs/acme/labels/{id}", {color: "#000000"}]
gitea_organization_actions_variable.region:
  path: /orgs/acme/actions/variables/REGION
  import: acme/REGION
  created: {data: north, description: Where to deploy}
  update: value = "south"
  updated: {data: south}
  edit: [PUT /orgs/acme/actions/variables/REGION, {value: east, description: Edited}]
gitea_repository.site:
  path: /repos/acme/site
  import: acme/site
  created: {description: The web site, has_wiki: false, empty: false}
  update: website = "https://site.example.com"
  updated: {website: "https://site.example.com"}
  moving: [updated_at, owner, size]
  spelling: auto_init = null
  edit: [PATCH /repos/acme/site, {has_wiki: true}]
gitea_repository_label.bug:
  path: /repos/acme/site/labels/{id}
  import: acme/site/{id}
  created: {name: bug, color: aabbcc}
  update: color = "#00FF00"
  updated: {color: 00ff00}
  spelling: color = "00ff00"
  edit: ["PATCH /repos/acme/site/labels/{id}", {name: feature}]
gitea_repository_milestone.launch:
  path: /repos/acme/site/milestones/{id}
  import: acme/site/{id}
  created: {title: Launch, description: Go live}
  update: title = "Relaunch"
  updated: {title: Relaunch}
  moving: [updated_at]
  edit: ["PATCH /repos/acme/site/milestones/{id}", {description: Edited}]
gitea_repository_branch_protection.main:
  path: /repos/acme/site/branch_protections/main
  import: acme/site/main
  created: {required_approvals: 1, enable_push: true}
  update: required_approvals = 2
  updated: {required_approvals: 2}
  moving: [updated_at]
  edit: [PATCH /repos/acme/site/branch_protections/main, {enable_push: false}]
gitea_repository_hook.deploy:
  path: /repos/acme/site/hooks/{id}
  import: acme/site/{id}
  created:
    active: false
    config: {url: "http://127.0.0.1:9/deploy"}
    events: [push, issues, issue_assign, issue_label, issue_milestone, issue_comment]
  update: branch_filter = "main"
  updated: {branch_filter: main}
  moving: [updated_at]
  spelling: events = null; config = { url = "http://127.0.0.1:9/deploy", content_type = "json" }
  edit: ["PATCH /repos/acme/site/hooks/{id}", {events: [push], branch_filter: main}]
gitea_team.writers:
  path: /teams/{id}
  import: "{id}"
  created: {name: writers, units_map: {repo.code: write, repo.issues: write}}
  update: description = "They write well"
  updated: {description: They write well}
  moving: [organization]
  spelling: permission = null; units = null
  records: true
  edit: ["PATCH /teams/{id}", {name: editors}]
gitea_user.ann:
  path: /users/ann
  delete: /admin/users/ann
  import: ann
  created: {email: Ann@Example.com, full_name: Ann}
  update: full_name = "Ann Archer"; password_wo = "second-password-2"; password_wo_version = 2
  updated: {full_name: Ann Archer}
  spelling: must_change_password = null; password_wo_version = null
  edit: [PATCH /admin/users/ann, {login_name: ann, full_name: Edited}]
gitea_team_member.ann:
  path: /teams/{team_id}/members/ann
  import: "{team_id}/ann"
  created: {login: ann}
  moving: [full_name]
gitea_application_oauth2.portal:
  path: /user/applications/oauth2/{id}
  import: "{id}"
  created: {name: portal, confidential_client: true}
  update: name = "gateway"
  updated: {name: gateway}
  edit: ["PATCH /user/applications/oauth2/{id}", {name: edited, redirect_uris: ["https://elsewhere.example.com"]}]
