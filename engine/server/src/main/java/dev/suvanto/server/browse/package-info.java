/** Answers the HTTP API's reads of records, tables and stores, a bounded piece at a time. */
@NullMarked
package dev.suvanto.server.browse;

import org.jspecify.annotations.NullMarked;
