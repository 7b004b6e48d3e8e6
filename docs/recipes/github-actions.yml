# Builds the Windows wheels, and checks them on Linux before anything is published.
# Set the repository variable DLLSCOPE_REPOSITORY to the owner/name of your copy of dllscope.
name: Wheels
on: [push, pull_request]

permissions:
  contents: read

jobs:
  build:
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4
      - uses: pypa/cibuildwheel@v3.1.4
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-windows
          path: wheelhouse/*.whl

  check:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.DLLSCOPE_REPOSITORY }}
          path: .dllscope
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/download-artifact@v4
        with:
          pattern: wheels-*
          merge-multiple: true
          path: dist
      - name: Check the wheels
        run: >-
          .dllscope/scripts/run check dist/* --resolve
          -o text:check.txt -o check.json -o check.sarif -o "markdown:$GITHUB_STEP_SUMMARY" --format github
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: check.sarif
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: dllscope-report
          path: check.*
