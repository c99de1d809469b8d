/** The savepoints of {@code data/savepoints/StateJob.java} name this class, with no package. */
public final class StateJob {
  private StateJob() {}

  /** Flink writes its fields sorted by name. */
  public static class Profile {
    public String zone;
    public int visits;
    public Double balance;
  }
}
