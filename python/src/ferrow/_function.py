from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from pyflink.common.typeinfo import TypeInformation, Types
from pyflink.datastream import DataStream, KeyedStream

from ferrow._java import SchemaMismatchError, duration, ferrow_class, parameter_text, plain_errors

_FAILURES = "ferrow failures"


class RustFunction:
    """A Rust function, ready to be applied to a stream. It runs in Java, with no Python worker.

    Each option returns a new function, and means what it means in Java's `RustFunction`.
    """

    def __init__(self, java: Any, keeps_failures: bool = False) -> None:
        """Is for Ferrow's own use: call `RustLibrary.function`."""
        self._java = java
        self._keeps_failures = keeps_failures

    def apply_to(self, stream: DataStream, *, key: str | Sequence[str] = ()) -> RustStream:
        """Adds the function to the job. A Rust struct comes out as a ROW_NAMED.

        :param key: for a keyed function, the field to key the stream by, or several
        :raises SchemaMismatchError: if the function does not fit the stream
        """
        fields = [key] if isinstance(key, str) else list(key)
        if isinstance(stream, KeyedStream) or (self._is_keyed() and not fields):
            raise SchemaMismatchError(
                "PyFlink's key_by wraps each record in another Row, so a Rust function takes the"
                ' stream without it. For a keyed function, name the key: apply_to(stream, key="id")'
            )
        with plain_errors():
            records = stream._j_data_stream
            function, failures = self._java, None
            if self._keeps_failures:
                failures = ferrow_class("RustFunction").failureTag(_FAILURES, records.getType())
                function = function.withFailuresTo(failures)
            # The function's own refusal of pickle has the type to declare.
            if not fields or (self._is_keyed() and stream.get_type() == Types.PICKLED_BYTE_ARRAY()):
                return RustStream(function.applyTo(records), function, failures)
            return RustStream(function.applyTo(records, fields), function, failures)

    def with_parameter(self, name: str, value: str | float | bytes) -> RustFunction:
        """Gives a value to the function's `Setup`: text, a number, a bool or bytes."""
        is_bytes = isinstance(value, (bytes, bytearray))
        return self._with("withParameter", name, value if is_bytes else parameter_text(value))

    def by_position(self) -> RustFunction:
        """Pairs fields in order wherever only one side has names."""
        return self._with("byPosition")

    def returning(self, type_info: TypeInformation) -> RustFunction:
        """Chooses the result's type in place of the Rust type's default."""
        return self._with("returning", type_info.get_java_type_info())

    def with_state(self, name: str, *types: TypeInformation) -> RustFunction:
        """Chooses the type of a state's value or elements, or those of its keys and values."""
        return self._with("withState", name, *(each.get_java_type_info() for each in types))

    def correcting_names(self, state: str, stored_type: str) -> RustFunction:
        """Restores a savepoint that holds this type, whose field names are wrong, for a state."""
        return self._with("correctingNames", state, stored_type)

    def correcting_key_names(self, stored_type: str) -> RustFunction:
        """Like `correcting_names`, for the fields of the key."""
        return self._with("correctingKeyNames", stored_type)

    def with_ttl(self, state: str, ttl: timedelta) -> RustFunction:
        """Sets how long a state's values, elements or entries last."""
        return self._with("withTtl", state, duration(ttl))

    def with_state_bytes(self, size: int) -> RustFunction:
        """Limits the memory in which each subtask keeps state and timers in Rust."""
        return self._with("withStateBytes", size)

    def with_timestamps_from(self, field: str) -> RustFunction:
        """Gives each output the event time in one of its fields."""
        return self._with("withTimestampsFrom", field)

    def with_watermarks(self, out_of_orderness: timedelta) -> RustFunction:
        """Makes watermarks from those times, this far behind the latest."""
        return self._with("withWatermarks", duration(out_of_orderness))

    def with_idleness(self, timeout: timedelta) -> RustFunction:
        """A subtask that has no output for this long then holds no watermark back."""
        return self._with("withIdleness", duration(timeout))

    def with_failures_kept(self) -> RustFunction:
        """Sends each record that fails to `RustStream.failures`, which the job must read."""
        return RustFunction(self._java, keeps_failures=True)

    def with_failures_discarded(self) -> RustFunction:
        """Drops each record that fails, instead of failing the job."""
        return RustFunction(self._java.withFailuresDiscarded())

    def with_uid(self, uid: str) -> RustFunction:
        """Sets the uid of the operator that runs the function."""
        return self._with("withUid", uid)

    def in_sidecar(self) -> RustFunction:
        """Runs the function in a child process of each subtask."""
        return self._with("inSidecar")

    def in_worker(self, address: str) -> RustFunction:
        """Runs the function in a `ferrow worker`."""
        return self._with("inWorker", address)

    def with_hang_timeout(self, timeout: timedelta) -> RustFunction:
        """Fails the task if its sidecar or worker keeps it waiting this long."""
        return self._with("withHangTimeout", duration(timeout))

    def with_batches_in_flight(self, batches: int) -> RustFunction:
        """Lets a sidecar or a worker have this many of a subtask's batches at once."""
        return self._with("withBatchesInFlight", batches)

    def with_concurrency(self, calls: int) -> RustFunction:
        """Lets an async function have this many calls open in each subtask."""
        return self._with("withConcurrency", calls)

    def with_call_timeout(self, timeout: timedelta) -> RustFunction:
        """Fails a record whose call of an async function takes longer."""
        return self._with("withCallTimeout", duration(timeout))

    def with_batch_rows(self, rows: int) -> RustFunction:
        """Sends a batch to Rust once it has this many records."""
        return self._with("withBatchRows", rows)

    def with_batch_bytes(self, size: int) -> RustFunction:
        """Sends a batch to Rust once it has this many bytes."""
        return self._with("withBatchBytes", size)

    def with_max_record_bytes(self, size: int) -> RustFunction:
        """Fails a record whose input or output takes more than this many bytes."""
        return self._with("withMaxRecordBytes", size)

    def with_flush_delay(self, delay: timedelta) -> RustFunction:
        """Sends a batch that is not full after this long."""
        return self._with("withFlushDelay", duration(delay))

    def _is_keyed(self) -> bool:
        return bool(self._java.isKeyed())

    def _with(self, option: str, *arguments: Any) -> RustFunction:
        with plain_errors():
            return RustFunction(getattr(self._java, option)(*arguments), self._keeps_failures)


class RustStream(DataStream):
    """A Rust function's results."""

    def __init__(self, java: Any, function: Any, failures: Any) -> None:
        """Is for Ferrow's own use: call `RustFunction.apply_to`."""
        super().__init__(java)  # type: ignore[no-untyped-call]
        self._function = function
        self._failures = failures

    def side_output(self, name: str) -> DataStream:
        """A keyed function's side output. Unlike `get_side_output`, it needs no Python worker."""
        with plain_errors():
            return DataStream(self._j_data_stream.getSideOutput(self._function.sideOutput(name)))

    def failures(self) -> DataStream:
        """Each record that failed, in a tuple with its error."""
        if self._failures is None:
            raise ValueError(
                "A failure fails the job, unless the function has with_failures_kept()"
            )
        return DataStream(self._j_data_stream.getSideOutput(self._failures))
