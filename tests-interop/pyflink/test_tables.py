"""Rust functions in PyFlink's TableEnvironments."""

import pytest
from ferrow import RustLibrary
from pyflink.common import RowKind
from pyflink.java_gateway import get_gateway
from pyflink.table import EnvironmentSettings, StreamTableEnvironment, TableEnvironment


def rows(tables, query):
    with tables.execute_sql(query).collect() as results:
        return list(results)


def test_one_line_registers_every_kind_of_function(jars):
    tables = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
    tables.get_config().set("pipeline.jars", ";".join(jars))
    RustLibrary("fixtures").register(tables)

    changes = rows(
        tables,
        """SELECT favourite(repeated(word, 2))
           FROM (SELECT NULLIF(it, '') AS line FROM (VALUES 'a', '', 'b b') AS t(it)),
                LATERAL TABLE(tokens(line))""",
    )
    assert [(row.get_row_kind(), row[0]) for row in changes] == [
        (RowKind.INSERT, "aa"),
        (RowKind.UPDATE_BEFORE, "aa"),
        (RowKind.UPDATE_AFTER, "bb"),
    ]


def test_prefix_parameters_and_sidecar(env, library):
    tables = StreamTableEnvironment.create(env)
    library.register(tables, prefix="rs_", parameters={"greet": {"greeting": "hi"}}, sidecar=True)
    [(greeting, process)] = rows(tables, "SELECT rs_greet(ARRAY['a', 'b']), rs_process_id()")
    assert greeting == "hi a and b"
    assert (
        process
        != get_gateway().jvm.java.lang.management.ManagementFactory.getRuntimeMXBean().getPid()
    )

    with pytest.raises(ValueError, match="no SQL function gret"):
        library.register(tables, parameters={"gret": {"greeting": "hi"}})
    with pytest.raises(TypeError, match="not bytes"):
        library.register(tables, parameters={"greet": {"greeting": b"hi"}})
    with pytest.raises(ValueError, match="address"):
        library.register(tables, worker="a b c")


def test_a_stream_from_a_table_is_keyed_by_its_columns(env, library):
    tables = StreamTableEnvironment.create(env)
    table = tables.sql_query("SELECT * FROM (VALUES ('a', 'b'), ('a', 'b')) AS t(`from`, `to`)")
    tallied = library.function("tally").apply_to(tables.to_data_stream(table), key=["from", "to"])
    with tallied.execute_and_collect() as results:
        assert list(results) == [("A", 1), ("A", 2)]
