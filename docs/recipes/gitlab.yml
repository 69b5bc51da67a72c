# For .gitlab-ci.yml. The image needs Node 20, git, and terraform or tofu.
# For --comment, set GITLAB_TOKEN to a project access token with the scope api. Without it the job still runs.
# A protected variable does not reach the pipeline of an ordinary merge request.
tfdoctor:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      changes: ["**/.terraform.lock.hcl", "**/*.tf"]
  variables:
    GIT_DEPTH: 0
  script:
    - npm install --global --install-links --allow-git=root "git+$TFDOCTOR_REPOSITORY"
    - >-
      tfdoctor check --changed-since "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --forecast --comment
      --output gitlab=tfdoctor.json --output junit=tfdoctor.xml
  artifacts:
    when: always
    reports:
      codequality: tfdoctor.json
      junit: tfdoctor.xml
