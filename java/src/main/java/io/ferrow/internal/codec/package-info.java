/** Java values to and from Flink's bytes, by writers and readers made for one type. */
package io.ferrow.internal.codec;
