/** Producer ids and transactions. */
@NullMarked
package dev.suvanto.kafka.transaction;

import org.jspecify.annotations.NullMarked;
