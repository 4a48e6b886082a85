/** How a node takes its place in a Pekko Cluster: its host's, or one that it runs itself. */
@NullMarked
package dev.suvanto.actors.cluster;

import org.jspecify.annotations.NullMarked;
