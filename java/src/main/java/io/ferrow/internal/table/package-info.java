/** The Table API's types. Only a job that has one loads these classes, which need its jars. */
package io.ferrow.internal.table;
