/** The calls by which a client signs in, and by which it lists and changes the access rules. */
@NullMarked
package dev.suvanto.kafka.access;

import org.jspecify.annotations.NullMarked;
