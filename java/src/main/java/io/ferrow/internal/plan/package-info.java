/** What a job has asked for: its steps, their types and their options. */
package io.ferrow.internal.plan;
