/** Rust functions as Flink's scalar, table and aggregate functions. */
package io.ferrow.internal.sql;
