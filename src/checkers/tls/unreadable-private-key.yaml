id: tls/unreadable-private-key
title: A private key from tls 3 that is not in PEM form
provider: hashicorp/tls
types: [tls_private_key]
versions:
  - { introduced: 4.0.0 }
effect: error
phase: upgrade
when:
  - schemaVersion: 0
  - any:
      - { attribute: private_key_pem, notMatches: "-----BEGIN " }
      - { attribute: private_key_pem, is: null }
message: private_key_pem holds no PEM block, as in a state whose secrets were redacted. The upgrader has to parse the key.
advice: Restore the key from an earlier copy of the state. If it is lost, `terraform state rm` lets the next apply make a new one.
signatures:
  - [Unable to parse key from PEM, tls_private_key]
evidence:
  basis: reproduced
  note: >-
    Fails on 4.0.4 and 4.3.0, and passes on 3.1.0. The upgrader, there since 4.0.0, parses the key to derive its other
    formats. Raising the schema version would skip it, but leave the key lost.
