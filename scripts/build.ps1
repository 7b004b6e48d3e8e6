# Builds the given CMake targets, or all, in build\release. Its output goes to standard error.
$ErrorActionPreference = 'Stop'

function Invoke-CMake {
    & "$PSScriptRoot/within.ps1" cmake @args | ForEach-Object { [Console]::Error.WriteLine($_) }
    if ($LASTEXITCODE) { exit $LASTEXITCODE }
}

$environment = & "$PSScriptRoot/environment.ps1"
if (-not $environment) { exit $LASTEXITCODE }
$project = Split-Path $PSScriptRoot
$release = Join-Path $project 'build/release'

# CMake remembers where the compiler and the sources were, so it must start afresh when either has moved.
$stamp = Join-Path $release 'configured-for'
$configured = (Test-Path -LiteralPath "$release/build.ninja") -and (Test-Path -LiteralPath $stamp)
if (-not $configured -or [IO.File]::ReadAllText($stamp).Trim() -ne "$environment $project") {
    # The sources are kept free of GCC's and Clang's warnings, but not yet of MSVC's.
    Invoke-CMake -S $project --preset release --fresh -DCMAKE_COMPILE_WARNING_AS_ERROR=OFF
    [IO.File]::WriteAllText($stamp, "$environment $project")
}
[array]$targets = if ($args) { $args } else { 'all' }
Invoke-CMake --build $release --target @targets
