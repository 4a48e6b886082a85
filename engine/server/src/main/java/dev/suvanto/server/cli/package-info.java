/** The commands of {@code bin/suvanto}, which reach an engine only through its public API. */
@NullMarked
package dev.suvanto.server.cli;

import org.jspecify.annotations.NullMarked;
