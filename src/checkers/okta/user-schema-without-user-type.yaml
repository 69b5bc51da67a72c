id: okta/user-schema-without-user-type
title: A user schema property without a user_type
provider: [okta/okta, oktadeveloper/okta]
types: [okta_user_schema, okta_user_base_schema]
versions:
  - { introduced: 3.7.0, fixed: 3.7.1 }
effect: error
phase: refresh
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: user_type, is: [absent, null] }
message: user_type is new and has no upgrader, so the refresh asks for a user type with no name and gets a list of all of them.
advice: To stay on 3.7.0, set user_type to "default" in the state.
signatures:
  - [cannot unmarshal array into Go value of type okta.UserType]
patch:
  safety: unsafe
  timing: after
  summary: set user_type to "default"
  risk: Releases before 3.7.0 do not know user_type, so `terraform show` fails with them. Merge the bump first.
  edits:
    - { set: user_type, value: default }
evidence:
  basis: source
  note: 3.7.0 adds the attribute. 3.7.1 adds an upgrader that sets it to "default", as the patch does.
  links:
    - https://github.com/okta/terraform-provider-okta/issues/241
