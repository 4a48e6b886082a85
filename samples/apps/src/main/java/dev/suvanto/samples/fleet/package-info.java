/** Vehicle events through a pipeline into PostgreSQL. */
@NullMarked
package dev.suvanto.samples.fleet;

import org.jspecify.annotations.NullMarked;
