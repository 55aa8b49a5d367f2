"""The `docanalyze` command. Its modules import the rest of the package only once there is work to do."""

from __future__ import annotations

import gc
import importlib
import os
import signal
import sys

import click

from docanalysis.errors import DocanalysisError

COMMANDS = ("annotate", "convert", "fonts", "references")  # besides the main job, which needs no name


def say(message: str) -> None:
    click.echo(f"docanalyze: {message}", err=True)


def _prepare_process() -> None:
    # Pages are spread over the cores; threads within a page only burn time.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "OMP_THREAD_LIMIT"):
        os.environ[variable] = "1"
    # Image decoders write their own remarks to descriptor 2, beside the one line that we give.
    sys.stderr = os.fdopen(os.dup(2), "w", 1, errors="backslashreplace")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    gc.set_threshold(50_000)  # imports and pages make many objects, and few cycles
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def main() -> None:
    _prepare_process()
    arguments = sys.argv[1:]
    name = arguments.pop(0) if arguments and arguments[0] in COMMANDS else ""
    command = importlib.import_module(f"{__name__}.{name or 'analyze'}").command
    try:
        status = command.main(arguments, f"docanalyze {name}".strip(), standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        status = error.exit_code
    except click.ClickException as error:
        say(error.format_message())
        status = error.exit_code
    except DocanalysisError as error:
        say(str(error))
        status = error.exit_status
    except click.Abort:
        say("interrupted")
        status = 130
    sys.stdout.flush()
    if "concurrent.futures.process" not in sys.modules and "distributed" not in sys.modules:
        os._exit(status or 0)  # taking the libraries down would add a tenth to a page's time
    sys.exit(status)
