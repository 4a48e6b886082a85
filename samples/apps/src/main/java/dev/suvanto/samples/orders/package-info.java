/** A shop that answers its customers from a pipeline's state, with no database. */
@NullMarked
package dev.suvanto.samples.orders;

import org.jspecify.annotations.NullMarked;
