# Checks the wheels that a job named build-wheels left in dist/.
# Set the CI/CD variable DLLSCOPE_REPOSITORY to the address of your copy of dllscope.
check-wheels:
  stage: test
  needs: [build-wheels]
  image: condaforge/miniforge3
  variables:
    XDG_CACHE_HOME: $CI_PROJECT_DIR/.cache
  cache:
    key: dllscope
    paths: [.cache, .dllscope]
  script:
    - test -d .dllscope || git clone --depth 1 "$DLLSCOPE_REPOSITORY" .dllscope
    - .dllscope/scripts/run check dist/* --resolve -o check.json -o check.html -o text:-
  artifacts:
    when: always
    expose_as: dllscope report
    paths: [check.html, check.json]
