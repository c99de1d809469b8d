/** The messages that a function library speaks, whatever carries them. */
package io.ferrow.internal.protocol;
