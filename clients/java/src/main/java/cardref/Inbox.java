package cardref;

import cardref.v1.PlayResponse;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The receiving half of one stream. It hands responses from gRPC's thread to the bot's. */
final class Inbox implements StreamObserver<PlayResponse> {
  private final BlockingQueue<Optional<PlayResponse>> responses = new LinkedBlockingQueue<>();
  private volatile Status status;

  /** Waits for the next response. There is none once the stream is over. */
  Optional<PlayResponse> next() throws InterruptedException {
    return responses.take();
  }

  /** How the stream ended, or null while it is open. */
  Status status() {
    return status;
  }

  @Override
  public void onNext(PlayResponse response) {
    responses.add(Optional.of(response));
  }

  @Override
  public void onError(Throwable error) {
    end(Status.fromThrowable(error));
  }

  @Override
  public void onCompleted() {
    end(Status.OK);
  }

  private void end(Status status) {
    this.status = status;
    responses.add(Optional.empty());
  }
}
