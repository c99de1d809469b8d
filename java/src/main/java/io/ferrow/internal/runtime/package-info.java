/** The driver that runs a plan, for operators and SQL functions alike. */
package io.ferrow.internal.runtime;
