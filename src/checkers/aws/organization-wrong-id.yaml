id: aws/organization-wrong-id
title: An organization imported under something other than its ID
provider: hashicorp/aws
types: [aws_organizations_organization]
versions:
  - { introduced: 5.13.0, fixed: 5.13.1 }
effect: error
phase: refresh
when:
  - { attribute: id, notMatches: ^o- }
message: >-
  The id is not an organization ID, which starts with "o-". Import once accepted any text, and this release compares it
  with the real ID on every refresh.
advice: To correct the id, remove the organization from the state and import it under its real ID.
signatures:
  - [current Organization ID, aws_organizations_organization]
evidence:
  basis: source
  note: The changelog gives the fix in 5.13.1.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/issues/33083
    - https://github.com/hashicorp/terraform-provider-aws/pull/33091
    - https://github.com/hashicorp/terraform-provider-aws/issues/31783
