/** A node's data directory on a real disk: its lock, its format, its files and its reserve. */
@NullMarked
package dev.suvanto.persistence.directory;

import org.jspecify.annotations.NullMarked;
