# Prints the folder of the conda environment that environment.yml describes, and creates it if it is not there.
# DLLSCOPE_ENVIRONMENT names an environment of your own to use as it is.
$ErrorActionPreference = 'Stop'

if ($env:DLLSCOPE_ENVIRONMENT) { return $env:DLLSCOPE_ENVIRONMENT }

function Get-Packages {
    $text = Get-Content -Raw -LiteralPath "$PSScriptRoot/../environment.yml"
    $list = ($text -split '(?m)^dependencies:')[1]
    [regex]::Matches($list, '(?m)^ *- *([^#\r\n]*[^#\s])') | ForEach-Object { $_.Groups[1].Value }
}

function Get-Fingerprint($packages) {
    $stream = [IO.MemoryStream]::new([Text.Encoding]::UTF8.GetBytes($packages -join "`n"))
    [BitConverter]::ToUInt32([Security.Cryptography.SHA256]::Create().ComputeHash($stream), 0)
}

function Find-Conda {
    # Shell hooks often leave the program off PATH, and name it in a variable. Those come first, as the conda on PATH
    # may be a batch file, which takes the > of a version for a redirection.
    foreach ($candidate in $env:MAMBA_EXE, $env:CONDA_EXE, 'micromamba', 'mamba', 'conda' | Where-Object { $_ }) {
        $found = @(Get-Command $candidate -CommandType Application -ErrorAction Ignore)
        if ($found) { return $found[0].Path }
    }
    [Console]::Error.WriteLine('dllscope gets its libraries through conda, mamba or micromamba, and none is on PATH.')
    [Console]::Error.WriteLine('Install one, for example Miniforge (https://github.com/conda-forge/miniforge).')
    exit 2
}

$packages = Get-Packages
$cache = if ($env:XDG_CACHE_HOME) { $env:XDG_CACHE_HOME } else { $env:LOCALAPPDATA }
$prefix = Join-Path $cache "dllscope/environment-$(Get-Fingerprint $packages)"

if (-not (Test-Path -LiteralPath "$prefix/.complete")) {
    $conda = Find-Conda
    [Console]::Error.WriteLine("Installing the build tools and libraries in $prefix. This happens once.")
    if (Test-Path -LiteralPath $prefix) { Remove-Item -Recurse -Force -LiteralPath $prefix }
    & $conda create --yes --prefix $prefix --override-channels --channel conda-forge @packages |
        ForEach-Object { [Console]::Error.WriteLine($_) }
    if ($LASTEXITCODE) { exit $LASTEXITCODE }
    [IO.File]::WriteAllText("$prefix/.complete", '')
}
$prefix
