package cardref;

import cardref.v1.Answer;
import cardref.v1.PlayRequest;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * The sending half of one stream. It gathers answers into few messages, and lets none wait long.
 */
final class Outbox {
  /** How long an answer waits for the rest of its batch. */
  private static final long LINGER_MILLIS = 2;

  // These two keep a message under the referee's limit of 1 MiB.
  private static final int MAX_ANSWERS = 1024;
  private static final int MAX_ERROR_LENGTH = 200;

  private final StreamObserver<PlayRequest> stream;
  private final ScheduledExecutorService scheduler;
  private final List<Answer> answers = new ArrayList<>();
  private Future<?> timer;

  Outbox(StreamObserver<PlayRequest> stream, ScheduledExecutorService scheduler) {
    this.stream = stream;
    this.scheduler = scheduler;
  }

  synchronized void send(PlayRequest.Builder request) {
    stream.onNext(request.build());
  }

  synchronized void add(Answer.Builder answer) {
    if (answer.getError().length() > MAX_ERROR_LENGTH) {
      answer.setError(answer.getError().substring(0, MAX_ERROR_LENGTH));
    }
    answers.add(answer.build());
    if (answers.size() == 1) {
      timer = scheduler.schedule(this::flush, LINGER_MILLIS, TimeUnit.MILLISECONDS);
    } else if (answers.size() == MAX_ANSWERS) {
      flush();
    }
  }

  synchronized void flush() {
    if (!answers.isEmpty()) {
      timer.cancel(false);
      send(PlayRequest.newBuilder().addAllAnswers(answers));
      answers.clear();
    }
  }
}
