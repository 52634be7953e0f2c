"""Runs xla-ref. Answers are cached by the contents of the binary and of its inputs."""

import dataclasses
import hashlib
import json
import signal
import subprocess
from pathlib import Path

from cache import cached_directory

# XLA's own verdicts, failed CHECKs included. Any other end says nothing about the input.
VERDICT_EXIT_CODES = (0, 1, -signal.SIGABRT, -signal.SIGSEGV)


class XlaRejectedError(Exception):
    pass


@dataclasses.dataclass(frozen=True)
class Answer:
    figures: dict
    output: Path


class XlaRef:
    def __init__(self, binary: Path) -> None:
        self.binary = binary
        self.fingerprint = hashlib.sha256(binary.read_bytes()).digest()

    def check(self, command: str, program: Path, *options: str) -> dict:
        """Runs a command that judges or measures, and returns its figures."""
        return self.ask(command, program, options).figures

    def transform(self, command: str, program: Path, *options: str) -> Answer:
        """Runs a command and keeps the module it leaves."""
        return self.ask(command, program, (*options, "--out=output.hlo"))

    def check_same(self, program: Path, original: Path) -> None:
        self.ask("same", program, (), original)

    def flat_form(self, program: Path) -> Path:
        return self.transform("inline", program).output

    def printed(self, program: Path) -> str:
        return self.transform("print", program).output.read_text()

    def ask(
        self, command: str, program: Path, options: tuple[str, ...], original: Path | None = None
    ) -> Answer:
        arguments = [str(self.binary), command, str(program), *options]
        inputs = [self.fingerprint, repr((command, options)).encode(), program.read_bytes()]
        if original:
            arguments.append(f"--as={original}")
            inputs.append(original.read_bytes())

        def run(directory: Path) -> None:
            result = subprocess.run(
                arguments, cwd=directory, capture_output=True, text=True, errors="replace"
            )
            if result.returncode not in VERDICT_EXIT_CODES:
                raise RuntimeError(f"xla-ref ended with {result.returncode}: {result.stderr}")
            if result.returncode == 0:
                (directory / "figures.json").write_text(result.stdout)
            else:
                (directory / "error").write_text(f"exit code {result.returncode}: {result.stderr}")

        directory = cached_directory("xla", inputs, run)
        if (error := directory / "error").exists():
            raise XlaRejectedError(f"{' '.join(arguments)}\n{error.read_text()[:2000]}")
        figures = json.loads((directory / "figures.json").read_text())
        return Answer(figures, directory / "output.hlo")
