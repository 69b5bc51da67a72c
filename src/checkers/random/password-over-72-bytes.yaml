id: random/password-over-72-bytes
title: An old password that is too long for bcrypt
provider: hashicorp/random
types: [random_password]
versions:
  - { introduced: 3.5.0, fixed: 3.5.1 }
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
  - { attribute: result, longerThan: 72 }
message: The password is longer than 72 bytes and has no bcrypt_hash yet. The upgrader tries to make one, and bcrypt refuses.
advice: Do not shorten the stored value, since that changes the password.
signatures:
  - ["bcrypt: password length exceeds 72 bytes", Hash Generation Error]
evidence:
  basis: reproduced
  note: 73 bytes fail on 3.5.0, and pass on 3.4.3 and 3.5.1. 72 bytes pass on 3.5.0.
  links:
    - https://github.com/hashicorp/terraform-provider-random/issues/396
