/**
 * A node's copies of stores: their files, their changelogs and the tasks that hold them. Not API.
 */
@NullMarked
package dev.suvanto.streams.state.local;

import org.jspecify.annotations.NullMarked;
