/** Kafka's classic group protocol, in which members rejoin in rounds and their leader assigns. */
@NullMarked
package dev.suvanto.actors.group.classic;

import org.jspecify.annotations.NullMarked;
