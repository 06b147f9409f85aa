package cardref;

import cardref.v1.Answer;
import cardref.v1.Backlog;
import cardref.v1.MatchEnd;
import cardref.v1.MatchStart;
import cardref.v1.Turn;
import cardref.v1.UnoEvent;
import cardref.v1.UnoHeartsEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The seats of one stream, and every call into the author's code. No failure of it gets out. */
final class Seats {
  private record Key(String match, int number) {}

  private static final class Seat {
    Player player;
    String whyNoPlayer = "newPlayer returned null: return a Player";
    final List<UnoEvent> unoBacklog = new ArrayList<>();
    final List<UnoHeartsEvent> heartsBacklog = new ArrayList<>();
  }

  private final Map<Key, Seat> seats = new HashMap<>();
  private final Function<MatchStart, Player> newPlayer;

  Seats(Function<MatchStart, Player> newPlayer) {
    this.newPlayer = newPlayer;
  }

  void start(MatchStart start) {
    Seat seat = new Seat();
    seats.put(new Key(start.getMatchId(), start.getSeat()), seat);
    try {
      seat.player = newPlayer.apply(start);
    } catch (Throwable error) {
      error.printStackTrace();
      seat.whyNoPlayer = "newPlayer failed: " + error;
    }
  }

  void backlog(Backlog backlog) {
    Seat seat = seats.get(new Key(backlog.getMatchId(), backlog.getSeat()));
    if (seat != null) {
      seat.unoBacklog.addAll(backlog.getUno().getEventsList());
      seat.heartsBacklog.addAll(backlog.getUnoHearts().getEventsList());
    }
  }

  Answer.Builder answer(Turn turn) {
    Seat seat = seats.get(new Key(turn.getMatchId(), turn.getSeat()));
    if (seat == null) {
      return failure(turn, "a turn came before its match's start: tell the organiser");
    }
    if (turn.getGameCase() == Turn.GameCase.GAME_NOT_SET) {
      return failure(turn, "the turn is of a game that this client does not know: update it");
    }
    if (seat.player == null) {
      return failure(turn, seat.whyNoPlayer);
    }
    int index;
    try {
      index = seat.player.choose(withBacklog(turn, seat));
    } catch (Throwable error) {
      error.printStackTrace();
      return failure(turn, "choose failed: " + error);
    }
    int legal = turn.hasUno() ? turn.getUno().getLegalCount() : turn.getUnoHearts().getLegalCount();
    if (index < 0 || index >= legal) {
      String message = "choose returned %d: return an index under %d, the number of legal actions";
      return failure(turn, message.formatted(index, legal));
    }
    return Answer.newBuilder().setTurnId(turn.getId()).setIndex(index);
  }

  void end(MatchEnd end) {
    Seat seat = seats.remove(new Key(end.getMatchId(), end.getSeat()));
    if (seat != null && seat.player != null) {
      try {
        seat.player.end(withBacklog(end, seat));
      } catch (Throwable error) {
        error.printStackTrace();
      }
    }
  }

  private static Answer.Builder failure(Turn turn, String message) {
    System.err.printf(
        "cardref: match %s, seat %d: %s%n", turn.getMatchId(), turn.getSeat(), message);
    return Answer.newBuilder().setTurnId(turn.getId()).setError(message);
  }

  private static Turn withBacklog(Turn turn, Seat seat) {
    if (turn.hasUno() && !seat.unoBacklog.isEmpty()) {
      var events = drain(seat.unoBacklog, turn.getUno().getEventsList());
      return turn.toBuilder()
          .setUno(turn.getUno().toBuilder().clearEvents().addAllEvents(events))
          .build();
    }
    if (turn.hasUnoHearts() && !seat.heartsBacklog.isEmpty()) {
      var events = drain(seat.heartsBacklog, turn.getUnoHearts().getEventsList());
      return turn.toBuilder()
          .setUnoHearts(turn.getUnoHearts().toBuilder().clearEvents().addAllEvents(events))
          .build();
    }
    return turn;
  }

  private static MatchEnd withBacklog(MatchEnd end, Seat seat) {
    MatchEnd.Builder whole = end.toBuilder();
    if (end.hasUno()) {
      whole
          .getUnoBuilder()
          .clearEvents()
          .addAllEvents(drain(seat.unoBacklog, end.getUno().getEventsList()));
    } else if (end.hasUnoHearts()) {
      whole
          .getUnoHeartsBuilder()
          .clearEvents()
          .addAllEvents(drain(seat.heartsBacklog, end.getUnoHearts().getEventsList()));
    }
    return whole.build();
  }

  /** Empties the backlog, and returns its events with the newer ones after them. */
  private static <E> List<E> drain(List<E> backlog, List<E> newer) {
    List<E> events = new ArrayList<>(backlog);
    events.addAll(newer);
    backlog.clear();
    return events;
  }
}
