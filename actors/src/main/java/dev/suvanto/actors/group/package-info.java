/** Groups of readers: who is a member, who owns which partition, and how far each has got. */
@NullMarked
package dev.suvanto.actors.group;

import org.jspecify.annotations.NullMarked;
