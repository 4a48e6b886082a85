package dev.suvanto.engine.access;

import com.typesafe.config.Config;
import dev.suvanto.RefusedException;
import dev.suvanto.actors.cluster.TlsFiles;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.engine.Failures;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** One end's TLS files, loaded. Files that cannot be used end in a {@link RefusedException}. */
public record Tls(SSLContext context, boolean hasAuthorities) {
  public static Optional<Tls> ofServer(Config settings, String prefix) {
    var files = new TlsFiles(settings, prefix);
    if (files.hasAuthorities() && !files.hasKey()) {
      throw Failures.translate(files.incomplete());
    }
    return ofClient(settings, prefix);
  }

  public static Optional<Tls> ofClient(Config settings, String prefix) {
    var files = new TlsFiles(settings, prefix);
    try {
      return files.load().map(context -> new Tls(context, files.hasAuthorities()));
    } catch (Fault unfit) {
      throw Failures.translate(unfit);
    }
  }
}
