/** What DebuggerSession debugs. */
public class Debuggee {
    int balance;

    static int square(int side) {
        int area = side * side;
        return area;
    }

    void deposit(int amount, String note) {
        int doubled = square(amount) * 2;
        balance += doubled;
    }

    public static void main(String[] args) throws Exception {
        Debuggee account = new Debuggee();
        for (int i = 0; i < 50_000; i++) account.deposit(1, "warm");
        ready();
        account.deposit(3, "first");
        try {
            Integer.parseInt("x");
        } catch (NumberFormatException e) {
            account.balance = -1;
        }
        Thread.ofVirtual().name("helper").start(() -> account.deposit(5, "virtual")).join();
        ready();
    }

    static void ready() {}
}
