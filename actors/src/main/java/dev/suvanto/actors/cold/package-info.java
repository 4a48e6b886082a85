/** The actor that moves a node's old segments to cold storage, and the rules for when. */
@NullMarked
package dev.suvanto.actors.cold;

import org.jspecify.annotations.NullMarked;
