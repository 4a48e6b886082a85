/** Ordered channels between nodes, over any transport that carries datagrams. */
@NullMarked
package dev.suvanto.actors.network;

import org.jspecify.annotations.NullMarked;
