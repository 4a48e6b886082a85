/**
 * The stores that operators see: objects, and uncommitted changes, above committed rows. Not API.
 */
@NullMarked
package dev.suvanto.streams.state.cache;

import org.jspecify.annotations.NullMarked;
