/** Finds native code in jars, loads it, and calls it through JNI. */
package io.ferrow.internal.loading;
