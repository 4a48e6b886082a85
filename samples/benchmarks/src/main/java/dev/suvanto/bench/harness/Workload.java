package dev.suvanto.bench.harness;

/** One row of the results. */
public interface Workload {
  String name();

  Unit unit();

  /** The least advantage that Suvanto must have; zero for a row that only informs. */
  double floor();

  double suvanto(Method method) throws Exception;

  double peer(Method method) throws Exception;
}
