/** Carries a query to the nodes that own a store's partitions, and answers it there. Not API. */
@NullMarked
package dev.suvanto.streams.state.serving;

import org.jspecify.annotations.NullMarked;
