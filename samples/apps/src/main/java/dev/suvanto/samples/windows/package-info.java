/** Two small pipelines with windows: the visits to a site, and averages of sensors. */
@NullMarked
package dev.suvanto.samples.windows;

import org.jspecify.annotations.NullMarked;
