id: random/long-password-wrong-hash
title: A long password made by random 3.4.0 to 3.4.2
provider: hashicorp/random
types: [random_password]
versions:
  - { introduced: 3.5.0 }
via: 3.4.3
effect: error
phase: upgrade
certainty: likely
ordinary: true
when:
  - schemaVersion: 2
  - { attribute: result, longerThan: 72 }
  - { field: private, is: absent } # releases before 3.4.0 write it, and their hashes are right
message: >-
  The password is longer than 72 bytes, and was probably made by a release that stored a wrong bcrypt_hash. The
  upgrader tries to make a new hash, and bcrypt refuses.
advice: >-
  Run `terraform apply -refresh-only` with random 3.4.3 first. Do not shorten the stored value, since that changes the
  password.
signatures:
  - [Version 3 State Upgrade Error, "bcrypt: password length exceeds 72 bytes"]
evidence:
  basis: reproduced
  note: >-
    Fails on 3.5.0, 3.5.1 and 3.9.0, whose source still hashes the whole password here. Passes on 3.4.3, and on 3.9.0
    after a refresh with 3.4.3. A password with a right hash passes.
  links:
    - https://github.com/hashicorp/terraform-provider-random/pull/308
