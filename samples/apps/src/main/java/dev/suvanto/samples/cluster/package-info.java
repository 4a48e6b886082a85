/** Three nodes in three JVMs, one of which is killed. */
@NullMarked
package dev.suvanto.samples.cluster;

import org.jspecify.annotations.NullMarked;
