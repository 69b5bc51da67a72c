id: aws/batch-job-queue-v0
title: A Batch job queue at schema version 0
provider: hashicorp/aws
types: [aws_batch_job_queue]
versions:
  - { introduced: 6.0.0, last: 6.46.0 }
via: 5.100.0
effect: error
phase: upgrade
ordinary: true
when:
  - schemaVersion: 0
message: The queue is stored at schema version 0. The upgrader for that version is broken in aws 6.
advice: Run `terraform apply -refresh-only` with aws 5.100.0 first. Or remove the queue from the state and import it again.
signatures:
  - [Struct defines fields not found in object, compute_environments, resourceJobQueueDataV1]
evidence:
  basis: reproduced
  note: >-
    Fails on 6.0.0 and 6.46.0. After an apply with 5.100.0, it passes on 6.46.0. The reporter confirms that importing
    again cures it.
  links:
    - https://github.com/hashicorp/terraform-provider-aws/issues/48004
