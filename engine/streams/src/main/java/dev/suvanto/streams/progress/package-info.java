/** What a job stores about itself: its manifest and the checkpoint of each task; not API. */
@NullMarked
package dev.suvanto.streams.progress;

import org.jspecify.annotations.NullMarked;
