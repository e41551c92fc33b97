// Method.invoke, Field access, Constructor.newInstance and a proxy.
package kernels;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.IntUnaryOperator;
import java.util.function.LongSupplier;

public final class Reflection implements LongSupplier {
    public static final class Account {
        public int balance;

        public Account(int balance) {
            this.balance = balance;
        }

        public int deposit(int amount) {
            return balance += amount;
        }
    }

    private final Constructor<Account> constructor = Account.class.getConstructor(int.class);
    private final Method deposit = Account.class.getMethod("deposit", int.class);
    private final Field balance = Account.class.getField("balance");
    private final IntUnaryOperator doubler = (IntUnaryOperator) Proxy.newProxyInstance(getClass().getClassLoader(),
            new Class<?>[] {IntUnaryOperator.class}, (proxy, method, arguments) -> 2 * (int) arguments[0]);

    public Reflection() throws ReflectiveOperationException {}

    @Override
    public long getAsLong() {
        long checksum = 0;
        try {
            for (int i = 0; i < 5000; i++) {
                Account account = constructor.newInstance(i);
                checksum += (int) deposit.invoke(account, doubler.applyAsInt(i));
                balance.setInt(account, balance.getInt(account) + 1);
                checksum += account.balance + account.getClass().getSimpleName().length();
            }
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
        return checksum;
    }
}
