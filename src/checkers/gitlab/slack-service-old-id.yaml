id: gitlab/slack-service-old-id
title: A Slack service whose id is not its project
provider: gitlabhq/gitlab
types: [gitlab_service_slack]
versions:
  - { introduced: 3.9.0, fixed: 3.14.0 }
effect: error
phase: refresh
certainty: likely
ordinary: true
when:
  - { attribute: id, differsFrom: "{project}" }
message: >-
  The id is that of the service, and the provider now takes it for a project's. A refresh fails, forgets the service
  or reads that of another project.
advice: To stay on an affected version, set id to the value of project.
signatures:
  - ["/services/slack: 403"]
patch:
  safety: safe
  summary: set id to the value of project
  edits:
    - { set: id, template: "{project}" }
evidence:
  basis: source
  note: >-
    3.9.0 began to read the project from the id. The patch does what the refresh in 3.14.0 does, and earlier releases
    read only project.
  links:
    - https://github.com/gitlabhq/terraform-provider-gitlab/issues/1012
