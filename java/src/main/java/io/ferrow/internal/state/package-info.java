/** Serves a keyed function's state from Flink's backend. */
package io.ferrow.internal.state;
