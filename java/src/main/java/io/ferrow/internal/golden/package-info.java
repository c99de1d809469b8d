/** Golden files. Their JSON is written from Java's objects, so that it can judge the Rust codec. */
package io.ferrow.internal.golden;
