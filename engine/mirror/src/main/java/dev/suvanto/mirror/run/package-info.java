/** Keeps a mirror running on one node of the cluster. */
@NullMarked
package dev.suvanto.mirror.run;

import org.jspecify.annotations.NullMarked;
