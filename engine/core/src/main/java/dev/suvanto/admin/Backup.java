package dev.suvanto.admin;

import java.time.Instant;
import java.util.List;
import java.util.UUID;

/**
 * One backup in a directory.
 *
 * @param number counts from 1 within the directory
 * @param taken the moment that it shows, by the engine's clock
 * @param topics how many topics users see in it
 * @param sizeBytes of all the data that a restore of it reads
 * @param copiedBytes the part of that which it did not share with an earlier backup
 * @param needReplicas the topics whose {@code min.insync.replicas} is above 1. After a restore they
 *     serve nobody until nodes have joined or that setting is lowered
 */
public record Backup(
    int number,
    Instant taken,
    UUID clusterId,
    int topics,
    long sizeBytes,
    long copiedBytes,
    List<String> needReplicas) {

  public Backup {
    needReplicas = List.copyOf(needReplicas);
  }
}
