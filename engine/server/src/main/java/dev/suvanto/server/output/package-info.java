/** Shows records, tables and progress, so that users' text can do nothing to a terminal. */
@NullMarked
package dev.suvanto.server.output;

import org.jspecify.annotations.NullMarked;
