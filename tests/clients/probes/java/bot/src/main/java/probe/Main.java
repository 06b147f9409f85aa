package probe;

import cardref.Bot;
import cardref.Player;
import cardref.v1.MatchEnd;
import cardref.v1.MatchStart;
import cardref.v1.Turn;
import cardref.v1.UnoEvent;
import cardref.v1.UnoHeartsEvent;
import java.io.IOException;
import java.util.List;

/** A bot that does what the match id says. See tests/clients/test_stream.py. */
public final class Main implements Player {
  private int next;

  private Main(MatchStart start) {
    if (start.getMatchId().equals("no-player")) {
      throw new IllegalStateException("no luck");
    }
    next = (int) start.getSeed();
  }

  @Override
  public int choose(Turn turn) throws IOException {
    switch (turn.getMatchId()) {
      case "error" -> throw new IOException("no luck" + "é".repeat(1_000_000));
      case "crash" -> throw new StackOverflowError("no luck");
      case "hang" -> {
        while (true) {
          Thread.onSpinWait();
        }
      }
      case "events" -> report(turn.getUno().getEventsList(), turn.getUnoHearts().getEventsList());
      default -> {
        // Only counts.
      }
    }
    return next++;
  }

  @Override
  public void end(MatchEnd end) {
    if (end.getMatchId().equals("crash")) {
      throw new IllegalStateException("no luck");
    }
    report(end.getUno().getEventsList(), end.getUnoHearts().getEventsList());
  }

  private static void report(List<UnoEvent> uno, List<UnoHeartsEvent> hearts) {
    StringBuilder line = new StringBuilder("rounds");
    uno.forEach(event -> line.append(' ').append(event.getRoundStarted().getRound()));
    hearts.forEach(event -> line.append(' ').append(event.getRoundStarted().getRound()));
    System.out.println(line);
  }

  /** Plays at the referee that the environment names. */
  public static void main(String[] args) {
    new Bot("probe", Main::new).run();
  }
}
