package runner;

/** A mistake of the user's or a fault of a measured program. The message is all that the user needs to see. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Failure(String message) {
        super(message);
    }
}
