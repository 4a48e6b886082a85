/** One run of a mirror: reading the source, and committing records, progress and groups here. */
@NullMarked
package dev.suvanto.mirror.copy;

import org.jspecify.annotations.NullMarked;
