/** What Flink finds by {@code LOAD MODULE ferrow}. */
package io.ferrow.internal.module;
