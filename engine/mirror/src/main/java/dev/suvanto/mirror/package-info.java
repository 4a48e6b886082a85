/** Copies topics and group positions from Kafka, or from another Suvanto cluster. */
@NullMarked
package dev.suvanto.mirror;

import org.jspecify.annotations.NullMarked;
