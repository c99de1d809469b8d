"""The command's Arrow files against real pandas. FERROW is the path of the command."""

import io
import json
import os
import subprocess
import unittest
from datetime import date, time
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa

VECTORS = Path(__file__).parent.parent / "data" / "vectors.jsonl"
MOMENT = "2024-02-29T12:34:56"

# A field's type, its JSON, and the dtype and value that pandas should show.
JAVA_COLUMNS = [
    ("Boolean", True, "bool", True),
    ("Byte", -1, "int8", -1),
    ("Short", 2, "int16", 2),
    ("Integer", 3, "int32", 3),
    ("Long", 2**63 - 1, "int64", 2**63 - 1),
    ("Float", 0.5, "float32", 0.5),
    ("Double", 0.1, "float64", 0.1),
    ("Character", "é", "str", "é"),
    ("String", "姓名😀", "str", "姓名😀"),
    ("byte[]", "AAE=", "object", b"\0\1"),
    ("BigInteger", "9" * 50, "str", "9" * 50),
    ("BigDecimal", "1.50", "str", "1.50"),
    ("Date", f"{MOMENT}.789Z", "datetime64[ms, UTC]", pd.Timestamp(f"{MOMENT}.789Z")),
    ("Instant", f"{MOMENT}Z", "datetime64[ns, UTC]", pd.Timestamp(f"{MOMENT}Z")),
    ("LocalDate", "2024-02-29", "object", date(2024, 2, 29)),
    ("LocalTime", "12:34:56.000789", "object", time(12, 34, 56, 789)),
    ("LocalDateTime", MOMENT, "datetime64[ns]", pd.Timestamp(MOMENT)),
    ("Void", None, "object", None),
    ("EnumTypeInfo<a.Size, constants = [S, M, L]>", "M", "category", "M"),
    ("List<Long>", [7], "object", [7]),
    ("Map<String, String>", {"k": "v"}, "object", [("k", "v")]),
    ("Java Tuple2<Long, String>", [1, "a"], "object", {"f0": 1, "f1": "a"}),
    ("Either<Long, String>", {"right": "a"}, "object", {"left": None, "right": "a"}),
    ("Row(a: Long)", {"a": 1}, "object", {"a": 1}),
]
SQL_COLUMNS = [
    ("DECIMAL(10, 2)", "19.90", "object", Decimal("19.90")),
    ("TIME(3)", "12:34:56.789", "object", time(12, 34, 56, 789000)),
    ("TIMESTAMP(0)", MOMENT, "datetime64[s]", pd.Timestamp(MOMENT)),
    ("TIMESTAMP(3)", MOMENT, "datetime64[ms]", pd.Timestamp(MOMENT)),
    ("TIMESTAMP(9)", MOMENT, "datetime64[ns]", pd.Timestamp(MOMENT)),
    ("TIMESTAMP_LTZ(6)", f"{MOMENT}Z", "datetime64[us, UTC]", pd.Timestamp(f"{MOMENT}Z")),
    ("INTERVAL DAY TO SECOND", 1500, "timedelta64[ms]", pd.Timedelta(seconds=1.5)),
    ("INTERVAL YEAR TO MONTH", 14, "int32", 14),
]


class Refused(Exception):
    """The command found that the data and the type disagree."""


def ferrow(call, type_text, data):
    words = [os.environ["FERROW"], *call.split(), "--type", type_text]
    run = subprocess.run(words, input=data, capture_output=True, check=False)
    if run.returncode == 1:
        raise Refused(run.stderr.decode())
    run.check_returncode()
    return run.stdout


def from_json(type_text, *values):
    return ferrow("encode", type_text, "\n".join(map(json.dumps, values)).encode())


def from_frame(type_text, frame, **options):
    file = io.BytesIO()
    frame.to_feather(file, **options)
    return ferrow("encode --input arrow", type_text, file.getvalue())


def to_frame(type_text, records, **options):
    file = ferrow("decode --output arrow", type_text, records)
    return pd.read_feather(io.BytesIO(file), **options)


class Opening(unittest.TestCase):
    def check_columns(self, row_type, columns):
        fields = ", ".join(row_type[1].format(n, each[0]) for n, each in enumerate(columns))
        type_text = row_type[0].format(fields)
        record = from_json(type_text, {f"c{n}": each[1] for n, each in enumerate(columns)})
        frame = to_frame(type_text, record)
        for name, (field, _, dtype, value) in zip(frame, columns, strict=True):
            with self.subTest(field):
                self.assertEqual(str(frame[name].dtype), dtype)
                self.assertEqual(frame[name][0], value)
        self.assertEqual(from_frame(type_text, frame), record)

    def test_java_types(self):
        self.check_columns(("Row({})", "c{}: {}"), JAVA_COLUMNS)

    def test_sql_types(self):
        self.check_columns(("ROW<{}>", "c{} {}"), SQL_COLUMNS)

    def test_longs_beside_a_null_stay_exact_with_nullable_dtypes(self):
        records = from_json("Row(n: Long)", {"n": 2**53 + 1}, {})
        frame = to_frame("Row(n: Long)", records, dtype_backend="numpy_nullable")
        self.assertEqual(from_frame("Row(n: Long)", frame), records)
        with self.assertRaisesRegex(Refused, "field n: .* may have been rounded"):
            from_frame("Row(n: Long)", to_frame("Row(n: Long)", records))


class Writing(unittest.TestCase):
    def test_frames_become_flinks_own_bytes(self):
        vectors = map(json.loads, VECTORS.read_text(encoding="utf-8").splitlines())
        plain = ("Boolean", "Byte", "Short", "Integer", "Long", "String", "List<String>")
        vectors = [each for each in vectors if each["type"] in plain and each["group"] == "core"]
        self.assertEqual({each["type"] for each in vectors}, set(plain))
        for type_text in plain:
            chosen = [each for each in vectors if each["type"] == type_text]
            frame = pd.DataFrame({"value": [each["value"] for each in chosen]})
            expected = "".join(each["hex"] for each in chosen)
            self.assertEqual(from_frame(type_text, frame).hex(), expected)

    def test_the_types_that_pandas_chooses(self):
        seconds = pd.to_datetime([MOMENT]).as_unit("s")
        map_dtype = pd.ArrowDtype(pa.map_(pa.string(), pa.int64()))
        for field, column, values in [
            ("INT", [1, None], [1, None]),
            ("BIGINT", pd.array([7], dtype="uint8"), [7]),
            ("FLOAT", [0.1], [0.1]),
            ("DOUBLE", [3], [3.0]),
            ("STRING", pd.Categorical(["b", None, "a"]), ["b", None, "a"]),
            ("DECIMAL(10, 2)", [Decimal("1.5")], ["1.50"]),
            ("DECIMAL(10, 2)", [19.99], ["19.99"]),
            ("DATE", pd.to_datetime(["2024-02-29"]), ["2024-02-29"]),
            ("TIMESTAMP(3)", seconds, [MOMENT]),
            ("TIMESTAMP_LTZ(3)", seconds.tz_localize("+01:00"), ["2024-02-29T11:34:56Z"]),
            ("INTERVAL DAY TO SECOND", pd.to_timedelta(["2s"]), [2000]),
            ("ARRAY<INT>", [float("nan")], [None]),
            ("ROW<a INT, b STRING>", [{"b": "x", "a": 1}], [{"a": 1, "b": "x"}]),
            ("MAP<STRING, INT>", pd.array([{"k": 1}], dtype=map_dtype), [{"k": 1}]),
        ]:
            with self.subTest(field):
                type_text = f"ROW<x {field}>"
                expected = from_json(type_text, *({"x": value} for value in values))
                self.assertEqual(from_frame(type_text, pd.DataFrame({"x": column})), expected)

    def test_nothing_changes_silently(self):
        for field, column, problem in [
            ("INT", [1.5], "cannot hold this Float64 exactly"),
            ("TINYINT", [128], "cannot hold this Int64 exactly"),
            ("FLOAT", [1 / 3], "cannot hold this Float64 exactly"),
            ("DOUBLE", [2**53 + 1], "cannot hold this Int64 exactly"),
            ("DECIMAL(10, 2)", [Decimal("1.005")], "round it"),
            ("DATE", pd.to_datetime([MOMENT]), "exactly"),
            ("TIMESTAMP_LTZ(3)", pd.to_datetime([MOMENT]), "tz_localize"),
            ("MAP<STRING, INT>", [{"k": 1}], "pyarrow.map_"),
        ]:
            with self.subTest(field), self.assertRaisesRegex(Refused, f"field x.*{problem}"):
                from_frame(f"ROW<x {field}>", pd.DataFrame({"x": column}))

    def test_an_index_counts_only_if_the_type_names_it(self):
        type_text = "Row(id: Long, name: String)"
        rows = [{"id": n, "name": "x" * 100} for n in range(5)]
        frame, expected = pd.DataFrame(rows), from_json(type_text, rows[0], rows[3], rows[4])
        self.assertEqual(from_frame(type_text, frame.iloc[[0, 3, 4]]), expected)
        self.assertEqual(from_frame(type_text, frame.iloc[[0, 3, 4]].set_index("id")), expected)
        self.assertEqual(from_frame(type_text, frame.set_index("id")), from_json(type_text, *rows))
        with self.assertRaisesRegex(Refused, "field extra: the type has no such column"):
            from_frame(type_text, frame.assign(extra=1))

    def test_zstd_is_named(self):
        with self.assertRaisesRegex(Refused, "zstd; write it with LZ4"):
            from_frame("Long", pd.DataFrame({"value": [0] * 1000}), compression="zstd")


if __name__ == "__main__":
    unittest.main()
