"""The work of job.light in PyFlink: light.py check|time rust|process|thread."""

import sys

from ferrow import RustLibrary
from pyflink.common import Row, Types
from pyflink.datastream import DataStream, StreamExecutionEnvironment
from pyflink.java_gateway import get_gateway
from pyflink.util.java_utils import get_j_env_configuration

PRICED = Types.ROW_NAMED(["id", "user", "total"], [Types.LONG(), Types.STRING(), Types.DOUBLE()])
JOBS = get_gateway().jvm.io.ferrow.bench.PyFlinkCase


def light(event: Row) -> Row:
    """By position, which is Python's fastest way."""
    return Row(event[0], event[1].upper(), event[3] * event[4])


def priced(side: str, is_timed: bool) -> DataStream:
    events = DataStream(JOBS.events(is_timed))
    if side == "rust":
        return RustLibrary("bench").function("light").apply_to(events)
    options = get_j_env_configuration(events._j_data_stream.getExecutionEnvironment())
    options.setString("python.execution-mode", side)
    return events.map(light, output_type=PRICED)


def execute(results: DataStream) -> None:
    StreamExecutionEnvironment(results._j_data_stream.getExecutionEnvironment()).execute()


def outputs(side: str) -> str:
    lines = priced(side, is_timed=False).map(lambda row: repr(tuple(row)), Types.STRING())
    gathered = JOBS.gather(lines._j_data_stream)
    execute(lines)
    return str(gathered.toString())


task, side = sys.argv[1:]
if task == "check":
    expected = outputs("rust")
    if expected == "[]" or outputs(side) != expected:
        sys.exit(f"The outputs of {side} differ from Rust's")
else:
    results = priced(side, is_timed=True)
    JOBS.discard(results._j_data_stream)
    execute(results)
