# Runs a command in the project's conda environment, as in: scripts\within.ps1 cmake --preset debug
$ErrorActionPreference = 'Stop'

function Get-Variables { [Environment]::GetEnvironmentVariables() }

function Set-Variables($variables) {
    foreach ($name in @((Get-Variables).Keys)) {
        if (-not $variables.Contains($name)) { Remove-Item -LiteralPath "env:$name" }
    }
    foreach ($name in $variables.Keys) { [Environment]::SetEnvironmentVariable($name, $variables[$name]) }
}

function Enter-Environment($prefix) {
    # Flags from another active environment would bring in its libraries.
    'CC', 'CXX', 'CFLAGS', 'CPPFLAGS', 'CXXFLAGS', 'LDFLAGS', 'PYTHONHOME', 'PYTHONPATH' |
        ForEach-Object { Remove-Item "env:$_" -ErrorAction Ignore }
    $env:CONDA_PREFIX = $prefix
    $env:CMAKE_PREFIX_PATH = Join-Path $prefix 'Library'
    $folders = '.', 'Library/bin', 'Scripts', 'bin' | ForEach-Object { Join-Path $prefix $_ }
    $env:PATH = ($folders + $env:PATH) -join [IO.Path]::PathSeparator

    # The hook that finds Visual Studio is a batch file, so cmd runs it and lists the variables that result.
    $hooks = Get-ChildItem -LiteralPath "$prefix/etc/conda/activate.d" -Filter *.bat -ErrorAction Ignore
    foreach ($hook in $hooks) {
        foreach ($line in cmd /d /c call $hook.FullName '>&2' '&' set) {
            if ($line -match '^(\w+)=(.*)') { [Environment]::SetEnvironmentVariable($Matches[1], $Matches[2]) }
        }
    }
}

$prefix = & "$PSScriptRoot/environment.ps1"
if (-not $prefix) { exit $LASTEXITCODE }

# A script shares its variables with the shell that started it.
$before = Get-Variables
try {
    Enter-Environment $prefix
    $command, [array]$arguments = $args
    # Windows PowerShell would stop at the first line on standard error, if that is redirected.
    $program = Get-Command $command
    $ErrorActionPreference = 'Continue'
    & $program @arguments
} finally {
    Set-Variables $before
}
exit $LASTEXITCODE
