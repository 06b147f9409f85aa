package cardref;

import cardref.v1.MatchEnd;
import cardref.v1.Turn;

/** Holds one seat in one match. All are called on the thread that called {@link Bot#run}. */
@FunctionalInterface
public interface Player {
  /**
   * Returns the chosen action's place in the turn's legal actions, from 0. An exception or an index
   * out of range is a fault, and play goes on.
   */
  int choose(Turn turn) throws Exception;

  /** Hears the last events and the result. */
  default void end(MatchEnd end) throws Exception {}
}
