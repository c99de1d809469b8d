"""Imports a generated module, and hands the Java side of each of its types to the JVM that waits."""

import runpy
import sys

from pyflink.common.typeinfo import TypeInformation
from pyflink.java_gateway import get_gateway
from pyflink.table.types import DataType, _to_java_data_type

received = get_gateway().entry_point
for name, value in runpy.run_path(sys.argv[1]).items():
    if isinstance(value, TypeInformation):
        received.put(name, value.get_java_type_info())
    elif isinstance(value, DataType):
        received.put(name, _to_java_data_type(value))
