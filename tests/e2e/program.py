"""Runs a build of dllscope as a user would."""

import json
import os
import subprocess

# The tests must not depend on the shell or the CI service that runs them.
OUTSIDE_INFLUENCES = ("NO_COLOR", "FORCE_COLOR", "CLICOLOR", "COLUMNS", "GITHUB_", "VIRTUAL_ENV", "CONDA_PREFIX")


class Program:
    def __init__(self, path, folder):
        self.path = path
        self.folder = folder

    def __call__(self, *arguments, status=0, cwd=None, env=None):
        """Runs it, by default in an empty folder, and checks the exit status unless that is None."""
        variables = {name: value for name, value in os.environ.items() if not name.startswith(OUTSIDE_INFLUENCES)}
        result = subprocess.run(
            [self.path, *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            cwd=cwd or self.folder,
            env=variables | (env or {}),
            timeout=120,
            check=False,
        )
        assert status in (None, result.returncode), f"exit status {result.returncode}\n{result.stderr}{result.stdout}"
        return result

    def json(self, *arguments, **options):
        """The document that it prints with --format json."""
        return json.loads(self(*arguments, "--format", "json", **options).stdout)

    def environment(self, *arguments, **options):
        """The only environment of that document."""
        (environment,) = self.json(*arguments, **options)["environments"]
        return environment
