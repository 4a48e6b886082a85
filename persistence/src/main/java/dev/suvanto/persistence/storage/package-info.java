/** The narrow interface between logs and the disk, and a disk in memory for simulations. */
@NullMarked
package dev.suvanto.persistence.storage;

import org.jspecify.annotations.NullMarked;
