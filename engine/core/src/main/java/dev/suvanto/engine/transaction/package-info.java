/** The producer's side of transactions: from the first send to the coordinator's answer. */
@NullMarked
package dev.suvanto.engine.transaction;

import org.jspecify.annotations.NullMarked;
