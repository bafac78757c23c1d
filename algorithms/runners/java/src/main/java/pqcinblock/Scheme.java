package pqcinblock;

import java.util.Map;

/** A variant's operations, by their names in the protocol. */
public record Scheme(Map<String, Operation> operations) {
  /** Takes and returns encoded values, so that decoding keys is part of what is timed. */
  public interface Operation {
    byte[][] run(byte[][] arguments) throws Exception;
  }

  static Scheme signature(Operation keypair, Operation sign, Operation verify) {
    return new Scheme(Map.of("keypair", keypair, "sign", sign, "verify", rejectingErrors(verify)));
  }

  static Scheme kem(Operation keypair, Operation encapsulate, Operation decapsulate) {
    return new Scheme(
        Map.of("keypair", keypair, "encapsulate", encapsulate, "decapsulate", decapsulate));
  }

  static byte[][] verdict(boolean isValid) {
    return new byte[][] {{(byte) (isValid ? 1 : 0)}};
  }

  /** Both libraries throw on some malformed signatures. */
  private static Operation rejectingErrors(Operation verify) {
    return arguments -> {
      try {
        return verify.run(arguments);
      } catch (java.security.SignatureException | RuntimeException rejection) {
        return verdict(false);
      }
    };
  }
}
