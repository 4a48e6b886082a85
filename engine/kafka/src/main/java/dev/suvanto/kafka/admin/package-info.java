/** Topics, their settings and their oldest records. */
@NullMarked
package dev.suvanto.kafka.admin;

import org.jspecify.annotations.NullMarked;
