package cardref;

import cardref.v1.Hello;
import cardref.v1.MatchStart;
import cardref.v1.PlayRequest;
import cardref.v1.RefereeServiceGrpc;
import cardref.v1.Update;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import sun.misc.Signal;

/** The life of the process: one stream after another, until the referee or a signal ends it. */
final class Connection {
  private static final long FIRST_DELAY_MILLIS = 100;
  private static final long LAST_DELAY_MILLIS = 5000;
  private static final Set<Status.Code> FATAL =
      Set.of(
          Status.Code.UNAUTHENTICATED,
          Status.Code.INVALID_ARGUMENT,
          Status.Code.RESOURCE_EXHAUSTED,
          Status.Code.ABORTED);

  private final Referee referee;
  private final Hello hello;
  private final Function<MatchStart, Player> newPlayer;
  private volatile boolean leaving;

  /** Set while the referee has accepted a stream. */
  private volatile Outbox accepted;

  Connection(Referee referee, Hello hello, Function<MatchStart, Player> newPlayer) {
    this.referee = referee;
    this.hello = hello;
    this.newPlayer = newPlayer;
  }

  void play() throws FatalException, InterruptedException {
    // A shutdown hook would not hear the second signal.
    Signal.handle(new Signal("INT"), signal -> leave());
    Signal.handle(new Signal("TERM"), signal -> leave());

    long delay = FIRST_DELAY_MILLIS;
    String reported = null;
    for (Status status = stream(); !status.isOk(); status = stream()) {
      String message = describe(status);
      if (FATAL.contains(status.getCode())) {
        throw new FatalException(message);
      }
      if (accepted != null) {
        accepted = null;
        delay = FIRST_DELAY_MILLIS;
        reported = null;
      }
      if (!message.equals(reported)) {
        System.err.printf(
            "cardref: no stream to %s (%s): trying again%n", referee.address, message);
        reported = message;
      }
      Thread.sleep(ThreadLocalRandom.current().nextLong(delay * 4 / 5, delay * 6 / 5));
      delay = Math.min(2 * delay, LAST_DELAY_MILLIS);
    }
  }

  /** Plays one stream to its end. Its seats and unsent answers end with it. */
  private Status stream() throws InterruptedException {
    ManagedChannel channel = referee.dial();
    Inbox inbox = new Inbox();
    Outbox outbox =
        new Outbox(RefereeServiceGrpc.newStub(channel).play(inbox), referee.eventLoop());
    outbox.send(
        PlayRequest.newBuilder()
            .setHello(leaving ? hello.toBuilder().setCapacity(0).build() : hello));

    Seats seats = new Seats(newPlayer);
    for (var response = inbox.next(); response.isPresent(); response = inbox.next()) {
      for (Update update : response.get().getUpdatesList()) {
        switch (update.getKindCase()) {
          case WELCOME -> accepted = outbox;
          case START -> seats.start(update.getStart());
          case BACKLOG -> seats.backlog(update.getBacklog());
          case TURN -> {
            // Otherwise the turn comes again on the next stream.
            if (inbox.status() == null) {
              outbox.add(seats.answer(update.getTurn()));
            }
          }
          case END -> seats.end(update.getEnd());
          case NOTICE -> System.err.println("cardref: " + update.getNotice().getMessage());
          default -> {
            // A kind that is newer than this client.
          }
        }
      }
      outbox.flush();
    }
    channel.shutdownNow();
    return inbox.status();
  }

  private synchronized void leave() {
    Outbox outbox = accepted;
    if (leaving || outbox == null) {
      System.exit(leaving ? 1 : 0);
    }
    leaving = true;
    System.err.println("cardref: leaving after the running matches; interrupt again to stop now");
    outbox.send(PlayRequest.newBuilder().setCapacity(0));
  }

  /** The description of a local failure is no more than "io exception". */
  private static String describe(Status status) {
    return status.getCause() != null
        ? status.getCause().toString()
        : Objects.requireNonNullElse(status.getDescription(), status.getCode().name());
  }
}
