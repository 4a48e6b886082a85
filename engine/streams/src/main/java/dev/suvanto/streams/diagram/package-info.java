/** A pipeline drawn as text and as a flowchart. */
@NullMarked
package dev.suvanto.streams.diagram;

import org.jspecify.annotations.NullMarked;
