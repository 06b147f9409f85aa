package cardref;

/** Connecting again would not help. The message has the cause and the remedy. */
final class FatalException extends Exception {
  private static final long serialVersionUID = 1;

  FatalException(String message) {
    super(message);
  }
}
