/** The stores in which a pipeline's operators keep state, and the backends that hold its bytes. */
@NullMarked
package dev.suvanto.streams.state;

import org.jspecify.annotations.NullMarked;
