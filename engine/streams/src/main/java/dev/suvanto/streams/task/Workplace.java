package dev.suvanto.streams.task;

import dev.suvanto.streams.plan.Section;

/** What the parts of one attempt at a task share. */
record Workplace(Setup setup, Section section, int partition, Turns turns, InHand inHand) {}
