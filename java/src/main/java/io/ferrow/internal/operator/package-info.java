/** The stream operator that batches records for a Rust function. */
package io.ferrow.internal.operator;
