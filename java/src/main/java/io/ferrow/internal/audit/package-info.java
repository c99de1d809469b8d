/** Finds where a job has lost its types or its field names. */
package io.ferrow.internal.audit;
