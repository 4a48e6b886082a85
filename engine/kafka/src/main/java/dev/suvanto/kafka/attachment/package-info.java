/** How an engine finds this module when it starts. */
@NullMarked
package dev.suvanto.kafka.attachment;

import org.jspecify.annotations.NullMarked;
