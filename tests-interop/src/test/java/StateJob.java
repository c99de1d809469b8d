/** The savepoints of {@code data/savepoints/StateJob.java} name this class, with no package. */
public final class StateJob {
  private StateJob() {}

  public static class Profile {
    public String zone;
    public int visits;
    public Double balance;
  }
}
