package pqcinblock.jmh;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.*;
import pqcinblock.BouncyCastle;
import pqcinblock.Jdk;
import pqcinblock.Scheme;

/** The Java runner's own operations, timed by JMH. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class Operations {
  private static final int CASES = 1024;

  @Param("bouncycastle")
  public String provider;

  @Param({"keypair", "sign", "verify"})
  public String operation;

  private final byte[][][] inputs = new byte[CASES][][];
  private Scheme.Operation call;
  private int next;

  @Setup
  public void prepare() throws Exception {
    var schemes = provider.equals("jdk") ? Jdk.schemes() : BouncyCastle.schemes();
    var operations = schemes.get("ML-DSA-44").get().operations();
    call = operations.get(operation);
    for (int index = 0; index < CASES; index++) {
      byte[][] keys = operations.get("keypair").run(new byte[0][]);
      byte[] message = new byte[32];
      ThreadLocalRandom.current().nextBytes(message);
      byte[][] signing = {keys[1], message};
      byte[] signature = operations.get("sign").run(signing)[0];
      inputs[index] = operation.equals("sign") ? signing : new byte[][] {keys[0], message, signature};
    }
  }

  @Benchmark
  public byte[][] run() throws Exception {
    return call.run(inputs[next++ % CASES]);
  }
}
