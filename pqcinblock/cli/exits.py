"""Runs a command, and turns the way it ends into one line and an exit status."""

import os
import signal
import sys

import typer

from pqcinblock.cli import EXIT_BAD_INPUT, EXIT_FAILED, EXIT_INTERRUPTED
from pqcinblock.cli.app import app
from pqcinblock.cli.parsing import usage_message
from pqcinblock.errors import InputError


def _fail(status: int, message: str, error: BaseException) -> int:
    print(". ".join([message, *getattr(error, "__notes__", ())]), file=sys.stderr)
    return status


def run(args: list[str]) -> int:
    """Returns the exit status."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    command = typer.main.get_command(app)
    try:
        with command.make_context("pqcinblock", args) as context:
            command.invoke(context)
    except typer.Exit as done:
        return done.exit_code
    except InputError as error:
        return _fail(EXIT_BAD_INPUT, f"error: {error}", error)
    except typer.TyperException as error:
        return _fail(EXIT_BAD_INPUT, f"error: {usage_message(error)}", error)
    except KeyboardInterrupt as error:
        return _fail(EXIT_INTERRUPTED, "\nInterrupted", error)
    except BrokenPipeError:  # As after `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_FAILED
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _fail(EXIT_FAILED, f"error: {place}{error.strerror or error}", error)
    except MemoryError as error:
        return _fail(EXIT_FAILED, "error: out of memory; ask for less, or for fewer --jobs", error)
    return 0
