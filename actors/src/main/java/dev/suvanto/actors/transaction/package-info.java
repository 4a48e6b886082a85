/**
 * The transaction coordinator, which decides each transaction and sees it through to its markers.
 */
@NullMarked
package dev.suvanto.actors.transaction;

import org.jspecify.annotations.NullMarked;
