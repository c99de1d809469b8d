/** Flink's types: their sorts and parts, their form in messages, and a function's defaults. */
package io.ferrow.internal.types;
