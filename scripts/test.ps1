# Builds everything, runs the unit tests and the end-to-end tests, and ends with what was skipped and their count.
$ErrorActionPreference = 'Stop'
$project = Split-Path $PSScriptRoot
$within = "$PSScriptRoot/within.ps1"

& "$PSScriptRoot/build.ps1"
if ($LASTEXITCODE) { exit $LASTEXITCODE }
$results = Join-Path $project 'build/release/results'
if (Test-Path -LiteralPath $results) { Remove-Item -Recurse -LiteralPath $results }
[void][IO.Directory]::CreateDirectory($results)

Push-Location -LiteralPath $project
try {
    & $within ctest --preset release --parallel --progress --no-tests=error --output-junit "$results/unit.xml"
    $failed = $LASTEXITCODE -ne 0
    & $within pytest --quiet --junitxml "$results/e2e.xml"
    $failed = $failed -or $LASTEXITCODE -ne 0
    & $within python scripts/count_tests.py $results
} finally {
    Pop-Location
}
exit [int]$failed
