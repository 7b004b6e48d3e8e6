# Builds dllscope if needed and runs it with the given arguments. Without any, it scans the sample environment.
$ErrorActionPreference = 'Stop'
$release = Join-Path (Split-Path $PSScriptRoot) 'build/release'

[array]$targets = if ($args) { 'dllscope' } else { 'dllscope', 'samples' }
& "$PSScriptRoot/build.ps1" @targets
if ($LASTEXITCODE) { exit $LASTEXITCODE }

# The program finds its DLLs only within the environment.
[array]$arguments = if ($args) { $args } else { 'scan', (Join-Path $release 'samples/env') }
& "$PSScriptRoot/within.ps1" (Join-Path $release 'dllscope') @arguments
exit $LASTEXITCODE
