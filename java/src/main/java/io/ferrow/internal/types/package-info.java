/** Flink's types: their sorts and parts, their form on the wire, and a function's defaults. */
package io.ferrow.internal.types;
