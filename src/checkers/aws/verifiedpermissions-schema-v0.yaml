id: aws/verifiedpermissions-schema-v0
title: A Verified Permissions schema written by aws 5
provider: hashicorp/aws
types: [aws_verifiedpermissions_schema]
versions:
  - { introduced: 6.0.0, fixed: 6.1.0, recommended: 6.2.0 }
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: definition, is: object }
message: definition is an object, as aws 5 stores it. The upgrader that should turn it into a list fails on every instance.
advice: To stay on 6.0.0, apply the patch. It converts the instance as the upgrader should have.
signatures:
  - [Cannot use attr.Value types.SetValueOf, basetypes.SetType is the type in the schema]
patch:
  safety: unsafe
  timing: after
  summary: put definition in a list and set the schema version to 1
  risk: aws 5 cannot read the result, so merge the provider bump first.
  edits:
    - { wrap: definition }
    - { setSchemaVersion: 1 }
evidence:
  basis: reproduced
  note: Fails on 6.0.0, and passes there with the patch. Passes on 6.1.0, which was withdrawn, and on 6.2.0.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/issues/43115
    - https://github.com/hashicorp/terraform-provider-aws/pull/43116
