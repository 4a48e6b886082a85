/** The commands of {@code bin/suvanto}, which use only the engine's public API. */
@NullMarked
package dev.suvanto.server.cli;

import org.jspecify.annotations.NullMarked;
